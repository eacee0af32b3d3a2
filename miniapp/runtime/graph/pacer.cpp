#include "miniapp/runtime/graph/pacer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "miniapp/runtime/machine/stopping.hpp"
#include "starsem/error.hpp"

namespace starsem::runtime {
namespace {

/// Long enough to make the check cheap; short enough to keep the waiting tasks few, and to answer
/// a signal within seconds.
std::int64_t window_for(const Engine& engine, int blocks, std::int64_t elements) {
  const World& world = engine.world();
  const double elements_per_second = engine.workers.front().device == Device::cpu ? 1e6 : 3e8;
  const double steps_per_second = elements_per_second * world.size() *
                                  static_cast<double>(engine.workers.size()) /
                                  static_cast<double>(elements);
  const int by_tasks = 2000 / (1 + blocks / world.size());
  return std::llround(
      std::clamp(std::min<double>(by_tasks, world.min(5 * steps_per_second)), 2.0, 100.0));
}

std::string duration_text(double seconds) {
  const auto whole = std::llround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

void LoopRecord::add(const LoopRecord& other) {
  start = std::min(start, other.start);
  seconds += other.seconds;
  gpu_memory = std::max(gpu_memory, other.gpu_memory);
  for (const auto& [name, by_device] : other.tasks) {
    for (const Device device : {Device::cpu, Device::gpu}) {
      if (by_device[device].count == 0) continue;
      TaskTotals& totals = tasks[name][device];
      totals = {by_device[device].variant, totals.count + by_device[device].count,
                totals.seconds + by_device[device].seconds};
    }
  }
}

Pacer::Pacer(const Engine& engine, std::int64_t steps, int blocks, std::int64_t elements,
             HealthCheck check)
    : engine_(engine),
      steps_(steps),
      window_(window_for(engine, blocks, elements)),
      check_(std::move(check)) {
  engine.selection.refuse_idle_choices();
  engine.graph().take_totals();
  engine.world().barrier();
  start_ = Clock::now();
  if (engine.graph().traces_loops) trace_ = std::make_unique<Trace>(start_);
  engine.graph().trace = trace_.get();
}

Pacer::~Pacer() {
  Graph::wait();
  engine_.graph().trace = nullptr;
}

void Pacer::step_submitted() {
  ++submitted_;
  if (trace_) trace_->end_step();
  if (submitted_ % window_ != 0 && submitted_ != steps_) return;
  std::future<bool> next = check_();
  if (pending_.valid()) {
    await_check();
    show_progress();
  }
  pending_ = std::move(next);
  checked_ = submitted_;
}

void Pacer::keep_to(std::optional<TimeLimit> limit) {
  limit_ = limit;
  last_saved_ = elapsed();
  if (limit_) limit_->work_start = last_saved_;
}

Pause Pacer::take_pause() {
  if (due_ == Pause::save) last_saved_ = elapsed();
  return std::exchange(due_, Pause::none);
}

LoopRecord Pacer::finish() {
  await_check();
  TaskTable tasks = engine_.graph().take_totals();
  return {start_, elapsed(), std::move(tasks), engine_.runtime.gpu_memory_used(),
          trace_ ? trace_->take() : TraceRecord{}};
}

void Pacer::await_check() {
  const bool is_finite = pending_.get();
  Pause pause = limit_ ? limit_->pause(elapsed(), last_saved_, work_left()) : Pause::none;
  if (is_asked_to_stop()) pause = Pause::stop;
  const std::vector<std::int64_t> all =
      engine_.world().min({is_finite ? 1 : 0, static_cast<std::int64_t>(pause)});
  due_ = static_cast<Pause>(all[1]);
  if (all[0] == 1) return;
  throw NumericalError(fmt::format(
      "the field stopped being finite within the first {} steps; lower time.dt, and check the "
      "sizes of the sources and moduli, or use --precision fp64",
      checked_));
}

void Pacer::show_progress() {
  if (!engine_.shows_progress || !engine_.world().is_root()) return;
  const double seconds = elapsed();
  const double done = static_cast<double>(checked_) / static_cast<double>(steps_);
  if (seconds - last_shown_ < std::clamp(seconds / done / 20, 2.0, 60.0)) return;
  last_shown_ = seconds;
  fmt::print("{:3.0f}%  step {} of {}, {} left\n", 100 * done, checked_, steps_,
             duration_text(work_left()));
  std::fflush(stdout);
}

double Pacer::work_left() const {
  return elapsed() * static_cast<double>(steps_ - checked_) / static_cast<double>(checked_);
}

double Pacer::elapsed() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

}  // namespace starsem::runtime
