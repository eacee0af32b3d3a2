#pragma once

#include <deque>

#include "miniapp/runtime/gpu/backend.hpp"
#include "miniapp/runtime/graph/graph.hpp"

namespace starsem::runtime {

/// A task as it was recorded, or else a transfer of messages.
struct Link {
  Task task;  ///< which has declared its arrays
  Body body{};
  Transfer transfer{};
  Place place{};
  Priority priority = Priority::urgent;
  Account* account = nullptr;
  std::int64_t step = 0;
  int strand = 0;
  bool is_timed = false;  ///< on a GPU; a CPU's always are
  const Trace* trace = nullptr;
  TraceEvent* event = nullptr;

  /// On a GPU: its place among the streams, and whether another stream waits for it.
  gpu_backend::Mark mark{};
  bool is_marked = false;
  std::vector<gpu_backend::Mark> after{};

  gpu_backend::Stopwatch stopwatch{};
  double seconds = 0;

  Pace& pace() const { return priority == Priority::urgent ? account->urgent : account->normal; }
};

struct Stint;

/// Tasks that one worker runs back to back, as one StarPU task over all their arrays.
class Chain {
 public:
  explicit Chain(Stint& of) : stint(of) {}

  void add(Link link);
  /// Also holds an array that an earlier chain of the stint may still be using.
  void hold(Task::Access access);

  const std::vector<Link>& links() const { return links_; }
  const std::vector<Task::Access>& accesses() const { return accesses_; }

  bool can_run_on(int worker) const;
  /// What a policy is to count for giving it to that worker.
  double cost_on(int worker) const;

  /// On the worker. `interfaces` are StarPU's, in the order of accesses().
  void run(void** interfaces);

  /// Once its stint has ended, enters the tasks' times in their accounts and in the trace.
  void report();

  Stint& stint;
  /// On a GPU, StarPU sees it end when the work up to these has. The rest runs on meanwhile.
  std::vector<gpu_backend::Mark> awaited;

 private:
  std::uint32_t position_of(const Task::Access& access);
  double seconds_on(const Worker& worker) const;

  std::vector<Link> links_;
  Ledger::Start start_;
  std::map<const Pace*, double> bytes_;  ///< of the links, by kind
  std::vector<Task::Access> accesses_;
  std::unordered_map<Handle, std::uint32_t> position_of_;  ///< in `accesses_`
};

/// Chains that follow each other on one worker. The policy chooses that with the first of them, and
/// the last ends only with all their work. So a GPU needs no word from the host between them.
struct Stint {
  static constexpr int unplaced = -1;

  Stint(const Place& where, Ledger& book) : place(where), ledger(book) {}

  Place place;
  Ledger& ledger;
  bool settles = false;  ///< its block stays with its worker, as far as the costs are concerned
  std::deque<Chain> chains;
  std::atomic<int> worker = place.may_move ? unplaced : place.worker.id;
};

}  // namespace starsem::runtime
