#pragma once

#include <unordered_map>

#include "miniapp/runtime/gpu/backend.hpp"
#include "miniapp/runtime/graph/graph.hpp"

namespace starsem::runtime {

/// Tasks that one worker runs back to back, as one StarPU task over all their arrays.
///
/// StarPU starts a task only when it has seen those before it end, which leaves a GPU idle for
/// some 20 µs. Within a chain the order of the streams does that for nothing.
///
/// Successive tasks of one name that do not depend on each other form a *stage*. A GPU overlaps
/// them, which fills the ends of their kernels, and times them together. Traced tasks go singly.
class Chain {
 public:
  struct Link {
    Body body;
    Task task;  ///< which has declared its arrays
    PerDevice<TaskTotals>* totals;
    const Trace* trace;
    TraceEvent* event;
    double seconds = 0;
  };

  void add(Link link);
  std::size_t size() const { return links_.size(); }
  const Link& front() const { return links_.front(); }
  const std::vector<Task::Access>& accesses() const { return accesses_; }

  /// On the worker. `interfaces` are StarPU's, in the order of accesses().
  void run(void** interfaces);

  /// Once it has ended, enters the tasks' times in their totals and in the trace.
  void report();

 private:
  bool fits_last_stage(const Link& link) const;
  static void run(Link& link, void** interfaces, Device device, void* stream);

  std::vector<Link> links_;
  std::vector<std::size_t> stage_sizes_;
  std::unordered_map<Handle, Task::Mode> in_last_stage_;
  std::vector<Task::Access> accesses_;
  std::unordered_map<Handle, std::uint32_t> position_of_;  ///< in `accesses_`
  int worker_ = 0;
  gpu_backend::Stopwatch stopwatch_;
};

}  // namespace starsem::runtime
