#include "miniapp/runtime/graph/pacer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "miniapp/runtime/graph/watcher.hpp"
#include "miniapp/runtime/machine/stopping.hpp"
#include "starsem/error.hpp"

namespace starsem::runtime {
namespace {

/// Long enough to make the check cheap; short enough to keep the waiting tasks few, and to answer
/// a signal within seconds.
std::int64_t window_for(const Engine& engine, int blocks, double cost) {
  const int by_tasks = 2000 / (1 + blocks / engine.ranks());
  const double by_time = engine.world().min(5 * guess_steps_per_second(engine, cost));
  return std::llround(std::clamp(std::min<double>(by_tasks, by_time), 2.0, 100.0));
}

/// A GPU's tasks are timed one by one, but otherwise overlap, and so can take less time together.
void share_overlaps(TaskTable& tasks, double available) {
  double total = 0;
  for (const auto& [name, by_device] : tasks) total += by_device.gpu.seconds;
  if (total <= available) return;
  for (auto& [name, by_device] : tasks) by_device.gpu.seconds *= available / total;
}

std::string duration_text(double seconds) {
  const auto whole = std::llround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

double guess_steps_per_second(const Engine& engine, double cost) {
  const double elements_per_second = engine.workers.front().device == Device::cpu ? 1e6 : 3e8;
  return elements_per_second * engine.ranks() * static_cast<double>(engine.homes()) / (1 + cost);
}

Pacer::Pacer(const Engine& engine, int blocks, double cost, std::optional<TimeLimit> limit,
             HealthCheck check)
    : engine_(engine),
      window_(window_for(engine, blocks, cost)),
      check_(std::move(check)),
      limit_(limit),
      energy_(engine.runtime.meters_energy ? energy_counters(engine.runtime)
                                           : std::vector<EnergyCounter>{}) {
  engine.selection.refuse_idle_choices();
  engine.graph().take_totals();
  engine.world().barrier();
  energy_.start();
  engine.world().barrier();  // The counters are slower to read on some ranks.
  engine.graph().ledger.open(engine.runtime.workers().size());
  start_ = Clock::now();
  if (engine.graph().traces_loops) trace_ = std::make_unique<Trace>(start_);
  engine.graph().trace = trace_.get();
}

Pacer::~Pacer() {
  Graph::wait();
  engine_.graph().trace = nullptr;
}

Pause Pacer::step_submitted(std::int64_t steps_left) {
  steps_ = ++submitted_ + steps_left;
  engine_.graph().end_step();
  if (submitted_ % window_ != 0 && steps_left > 0) return Pause::none;
  std::future<bool> next = check_();
  const Pause pause = pending_.valid() ? await_check() : Pause::none;
  pending_ = std::move(next);
  checked_ = submitted_;
  if (pause == Pause::save) last_saved_ = elapsed();
  return pause;
}

LoopRecord Pacer::finish() {
  await_check();
  TaskTable tasks = engine_.graph().take_totals();
  const double seconds = elapsed();
  share_overlaps(tasks, seconds * static_cast<double>(engine_.homes()));
  LoopRecord record{start_,
                    seconds,
                    std::move(tasks),
                    engine_.graph().ledger.close(),
                    engine_.runtime.gpu_memory_used(),
                    {},
                    energy_.read()};
  if (trace_) record.trace = trace_->take();
  return record;
}

Pause Pacer::await_check() {
  const bool is_finite = pending_.get();
  Pause pause = limit_ ? limit_->pause(elapsed(), last_saved_, work_left()) : Pause::none;
  if (is_asked_to_stop()) pause = Pause::stop;
  const std::vector<std::int64_t> all =
      engine_.world().min({is_finite ? 1 : 0, static_cast<std::int64_t>(pause)});
  if (all[0] == 1) {
    if (checked_ < steps_) show_progress();
    Watcher::tell(static_cast<double>(checked_) / static_cast<double>(steps_));
    return static_cast<Pause>(all[1]);
  }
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
