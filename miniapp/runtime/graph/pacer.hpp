#pragma once

#include "miniapp/runtime/graph/time_limit.hpp"
#include "miniapp/runtime/machine/engine.hpp"

namespace starsem::runtime {

/// What one rank measured of a time loop.
struct LoopRecord {
  /// Counts another loop in, all but its trace.
  void add(const LoopRecord& other);

  Clock::time_point start;
  double seconds = 0;
  TaskTable tasks;
  std::size_t gpu_memory = 0;
  TraceRecord trace;  ///< if the graph traces its loops
};

/// Times a loop of steps, and keeps its submission at most two windows of steps ahead.
/// Once a window, the ranks agree that the fields are still finite and on whether to pause, and
/// progress is shown.
class Pacer {
 public:
  /// Submits a check of the fields. The result waits for it, and tells whether they were finite.
  using HealthCheck = std::function<std::future<bool>()>;

  /// The loop's variants must have been picked. Throws InputError if a chosen one is not among
  /// them.
  Pacer(const Engine& engine, std::int64_t steps, int blocks, std::int64_t elements,
        HealthCheck check);
  ~Pacer();
  Pacer(const Pacer&) = delete;
  Pacer& operator=(const Pacer&) = delete;

  /// For a loop whose length is known only as it goes: the latest estimate of all its steps.
  void expect(std::int64_t steps) { steps_ = steps; }
  /// Throws NumericalError on all ranks if a field has stopped being finite.
  void step_submitted();
  /// For when the loop begins to do work that a checkpoint would keep.
  void keep_to(std::optional<TimeLimit> limit);
  /// What a signal or the time limit asks for. It is the same on all ranks.
  Pause take_pause();
  LoopRecord finish();

 private:
  void await_check();
  void show_progress();
  double work_left() const;
  double elapsed() const;

  const Engine& engine_;
  std::int64_t steps_, window_;
  HealthCheck check_;
  std::int64_t submitted_ = 0;
  std::int64_t checked_ = 0;  ///< steps behind the pending check
  std::future<bool> pending_;
  Clock::time_point start_;
  double last_shown_ = 0;
  std::optional<TimeLimit> limit_;
  double last_saved_ = 0;
  Pause due_ = Pause::none;
  std::unique_ptr<Trace> trace_;
};

}  // namespace starsem::runtime
