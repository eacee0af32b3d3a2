#pragma once

#include <map>
#include <set>
#include <string>

#include "miniapp/runtime/graph/trace.hpp"

namespace starsem::runtime {

class Chain;

/// What the tasks of one name did on one kind of device.
struct TaskTotals {
  std::string variant;  ///< of the operation that the task is named after, or else its first
  std::int64_t count = 0;
  double seconds = 0;
};

using TaskTable = std::map<std::string, PerDevice<TaskTotals>>;

/// Urgent tasks go first, because other blocks wait for them or their arrays are still in a cache.
/// Within a Chain, tasks keep their order.
enum class Priority : std::uint8_t { normal, urgent };

/// Where a task is meant to run.
struct Place {
  Worker worker;
  bool may_move = false;  ///< to any worker that StarPU's policy chooses
  int block = -1;         ///< among this rank's, if the task is for one
};

/// Turns bodies into StarPU tasks, which run in the order that their arrays imply.
/// There is one at a time, and only one thread submits.
class Graph {
 public:
  Graph();
  ~Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  void submit(const std::string& name, const Place& place, Body body,
              Priority priority = Priority::normal);

  /// Starts StarPU-MPI, once StarPU runs, on World::message_communicator().
  static void start_messages(int communicator);

  /// Posts a message, which leaves or lands in its turn among the buffer's tasks.
  void send(const Buffer& buffer, int rank, std::int64_t channel);
  void receive(Buffer& buffer, int rank, std::int64_t channel);

  /// All ranks must open their channels in the same order.
  std::int64_t open_channel() { return channels_++; }

  /// Tasks may be held back, to go as one Chain. This gives them to StarPU, and so must come before
  /// any other call of StarPU on an array.
  static void flush();

  /// Waits for every task and message submitted.
  static void wait();

  /// Waits, and returns the totals since the last call.
  TaskTable take_totals();

  bool traces_loops = false;
  Trace* trace = nullptr;  ///< of the loop under way

 private:
  struct Kind;

  Kind& kind_of(const std::string& name);
  void hand_over(const Place& place, Priority priority);
  void report_ended();
  void post(TraceEvent::Kind kind, const Buffer& buffer, int rank, std::int64_t channel);
  static void wait_for_messages();

  std::map<std::string, std::unique_ptr<Kind>> kinds_;
  std::unique_ptr<Chain> open_;
  std::mutex ended_mutex_;
  std::vector<std::unique_ptr<Chain>> ended_;
  std::set<Handle> inboxes_;  ///< whose messages no task has used yet
  std::int64_t channels_ = 0;
};

/// As the last member of a class whose tasks refer to it, this lets them end before it does.
struct WaitForTasks {
  WaitForTasks() = default;
  WaitForTasks(const WaitForTasks&) = delete;
  WaitForTasks& operator=(const WaitForTasks&) = delete;
  ~WaitForTasks() { Graph::wait(); }
};

}  // namespace starsem::runtime
