#include "miniapp/waves/adjoint/adjoint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "miniapp/runtime/machine/free_memory.hpp"
#include "miniapp/waves/adjoint/replay.hpp"
#include "miniapp/waves/kernels/kernel_sums.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using Action = ReplayAction::Kind;

/// The plan is the same on every rank, because they exchange halos at every replayed step.
ReplayPlan plan_within_budget(const runtime::Engine& engine, std::int64_t snapshots,
                              const ReplayCosts& costs, std::optional<std::size_t> memory) {
  const double free = runtime::free_memory(engine);
  const double budget = memory ? std::min(static_cast<double>(*memory), 0.95 * free) : 0.8 * free;
  if (const auto plan = plan_replay(snapshots, static_cast<std::int64_t>(budget), costs))
    return *plan;
  throw InputError(fmt::format(
      "--memory: replaying {} steps needs at least {} per rank, but has {}; raise --memory, or "
      "use more nodes",
      snapshots, runtime::bytes_text(static_cast<double>(fewest_bytes(snapshots, costs))),
      runtime::bytes_text(budget)));
}

template <class Real>
class AdjointRun {
 public:
  AdjointRun(const Body<Real>& body, const TimeAxis& axis, const Misfit& misfit,
             AdjointOptions options, const Drive<Real>& forward, const Drive<Real>& adjoint)
      : body_(body),
        axis_(axis),
        misfit_(misfit),
        options_(std::move(options)),
        steps_done_(options_.restart.first_step()),
        forward_drive_(forward),
        adjoint_drive_(adjoint),
        forward_(body, field_options(forward.sense)),
        adjoint_(body, field_options(-forward.sense)),
        recorder_(body, axis, forward.scale),
        sums_(body, options_.wants_anisotropy),
        adjoint_snapshot_(body, /*is_forward=*/false) {
    if (const std::optional<SavedState> state = std::exchange(options_.restart.from, std::nullopt);
        state && steps_done_ > 0) {
      adjoint_.exchange_with(Archive<Real>::restoring(body, *state));
      sums_.exchange_with(Archive<Real>::restoring(body, *state));
      recorder_.resume(state->seismograms, axis.steps);
      measure();
    }
    runtime::Graph::wait();
  }

  /// A step of the plan is `stride` steps, of which the first has a snapshot.
  AdjointResult run() {
    const std::int64_t resumed_after = steps_done_;
    const std::int64_t steps = axis_.steps - resumed_after;
    const std::int64_t stride = options_.stride;
    const ReplayCosts costs = ReplayStore<Real>::costs(body_, forward_);
    const ReplayPlan plan =
        options_.plan
            ? *options_.plan
            : plan_within_budget(body_.engine(), 1 + (steps - 1) / stride, costs, options_.memory);
    std::vector<ReplayAction> actions = replay_actions(plan);
    ReplayRecord replay{plan, static_cast<std::size_t>(plan.bytes(costs)), 0};
    for (ReplayAction& action : actions) {
      action.first *= stride;
      action.last = std::min(action.last * stride, steps);
      replay.forward_steps += action.last - action.first;
    }
    runtime::LoopRecord loop = play(actions, plan, replay.forward_steps + steps);
    return {{std::move(seismograms_), std::move(loop), resumed_after},
            misfit_value_,
            sums_.download(axis_.dt, stride, forward_drive_.scale, adjoint_drive_.scale),
            replay,
            adjoint_drive_.scale};
  }

 private:
  WavefieldOptions field_options(int sense) const {
    return {body_.problem().scheme, axis_.dt, Tracking::all_nodes, options_.initial, true, sense};
  }

  runtime::LoopRecord play(const std::vector<ReplayAction>& actions, const ReplayPlan& plan,
                           std::int64_t all_steps) {
    ReplayStore<Real> store(body_, forward_, plan);
    runtime::Pacer pacer =
        pacer_for(body_.domain(), all_steps, [&] { return submit_health_check(); });
    const std::int64_t resumed_after = steps_done_;
    const auto end_step = [&](bool is_due) {
      pacer.step_submitted();
      const runtime::Pause pause = pacer.take_pause();
      if (pause != runtime::Pause::none || is_due) checkpoint(pause == runtime::Pause::stop);
    };
    for (const ReplayAction& action : actions) {
      if (action.kind == Action::save) store.submit_save(action.slot);
      if (action.kind == Action::restore) store.submit_restore(action.slot);
      const auto snapshot_at = [&](std::int64_t n) {
        const bool has_one = action.kind == Action::reverse && n % options_.stride == 0;
        return has_one ? &store.snapshot((n - action.first) / options_.stride) : nullptr;
      };
      for (std::int64_t n = action.first; n < action.last; ++n) {
        step_forward(n, snapshot_at(n));
        end_step(false);
      }
      if (action.kind != Action::reverse) continue;
      if (!adjoint_sources_) measure();
      if (steps_done_ == resumed_after) pacer.keep_to(options_.restart.limit);
      for (std::int64_t n = action.last - 1; n >= action.first; --n) {
        step_adjoint(n, snapshot_at(n));
        end_step(options_.restart.is_due(steps_done_));
      }
    }
    return pacer.finish();
  }

  /// The first sweep goes through all the steps in order, and records them.
  void step_forward(std::int64_t n, Snapshot<Real>* snapshot) {
    forward_.submit_step({.number = n,
                          .sources = forward_drive_.sources,
                          .recorder = adjoint_sources_ ? nullptr : &recorder_,
                          .snapshot = snapshot,
                          .noise = forward_drive_.noise});
  }

  /// Adjoint step N − n meets forward step n, where N is the last.
  void step_adjoint(std::int64_t n, const Snapshot<Real>* forward) {
    adjoint_.submit_step({.number = axis_.steps - 1 - n,
                          .sources = adjoint_sources_.get(),
                          .snapshot = forward != nullptr ? &adjoint_snapshot_ : nullptr,
                          .noise = adjoint_drive_.noise});
    if (forward != nullptr) sums_.submit_step(*forward, adjoint_snapshot_, adjoint_);
    ++steps_done_;
  }

  /// The forward field is not saved: a resumed run replays the steps that are still to be met.
  void checkpoint(bool stops) {
    if (!options_.restart.save || steps_done_ == axis_.steps) return;
    SavedState state;
    if (steps_done_ > 0) {
      state = {steps_done_, seismograms_, axis_.steps};
      adjoint_.exchange_with(Archive<Real>::saving(body_, state));
      sums_.exchange_with(Archive<Real>::saving(body_, state));
    }
    options_.restart.checkpoint(body_.engine().world(), state, stops);
  }

  void measure() {
    const Domain& domain = body_.domain();
    seismograms_ = std::move(recorder_.seismograms());
    const Measurement measurement = misfit_(seismograms_, axis_);
    misfit_value_ = total_misfit(domain, measurement);
    std::vector<NodalSource> sources =
        reversed_sources(domain, measurement.adjoint_sources, axis_.dt);
    adjoint_drive_.scale *= normalise(body_, sources, axis_.dt);
    adjoint_sources_ = std::make_unique<Sources<Real>>(body_, sources);
  }

  std::future<bool> submit_health_check() {
    return std::async(std::launch::deferred, [forward = forward_.submit_health_check(),
                                              adjoint = adjoint_.submit_health_check()]() mutable {
      return forward.get() && adjoint.get();
    });
  }

  const Body<Real>& body_;
  TimeAxis axis_;
  const Misfit& misfit_;
  AdjointOptions options_;
  std::int64_t steps_done_;  ///< by the adjoint field
  Drive<Real> forward_drive_, adjoint_drive_;
  Wavefield<Real> forward_, adjoint_;
  std::unique_ptr<Sources<Real>> adjoint_sources_;
  Recorder<Real> recorder_;
  KernelSums<Real> sums_;
  Snapshot<Real> adjoint_snapshot_;
  std::vector<Seismogram> seismograms_;
  double misfit_value_ = 0;
  runtime::WaitForTasks wait_;
};

}  // namespace

template <class Real>
AdjointResult run_adjoint(const Body<Real>& body, const TimeAxis& axis, const Misfit& misfit,
                          AdjointOptions options, const Drive<Real>& forward,
                          const Drive<Real>& adjoint) {
  return AdjointRun<Real>(body, axis, misfit, std::move(options), forward, adjoint).run();
}

template AdjointResult run_adjoint(const Body<float>&, const TimeAxis&, const Misfit&,
                                   AdjointOptions, const Drive<float>&, const Drive<float>&);
template AdjointResult run_adjoint(const Body<double>&, const TimeAxis&, const Misfit&,
                                   AdjointOptions, const Drive<double>&, const Drive<double>&);

}  // namespace starsem::waves
