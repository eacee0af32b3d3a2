#include "miniapp/waves/adjoint.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "miniapp/waves/kernel_sums.hpp"
#include "miniapp/waves/memory.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using Action = ReplayAction::Kind;

/// The plan is the same on every rank, because they exchange halos at every replayed step.
template <class Real>
ReplayRecord plan_within_budget(const Solid<Real>& solid, std::int64_t steps,
                                const AdjointOptions& options) {
  const runtime::World& world = solid.engine().world();
  double field_bytes = 0;
  for (const SolidBlock<Real>& block : solid.blocks()) {
    field_bytes += static_cast<double>(block.nodes() * sizeof(Vec3<Real>));
  }
  field_bytes = world.max(field_bytes);
  const double free = free_memory(solid.engine());
  const double budget =
      options.memory ? std::min(static_cast<double>(*options.memory), 0.95 * free) : 0.8 * free;

  const int checkpoint_fields =
      Wavefield<Real>::checkpoint_fields(solid.subdomain().problem.scheme);
  const std::optional<ReplayPlan> plan =
      options.plan
          ? options.plan
          : plan_replay(steps, static_cast<std::int64_t>(budget / field_bytes), checkpoint_fields);
  if (!plan) {
    throw InputError(fmt::format(
        "--memory: replaying {} steps needs at least {} per rank, but has {}; raise --memory, or "
        "use more nodes",
        steps,
        bytes_text(field_bytes * static_cast<double>(fewest_fields(steps, checkpoint_fields))),
        bytes_text(budget)));
  }
  std::int64_t forward_steps = 0;
  for (const ReplayAction& action : replay_actions(*plan)) {
    forward_steps += action.last - action.first;
  }
  return {*plan, static_cast<std::size_t>(field_bytes) * plan->fields(checkpoint_fields),
          forward_steps};
}

/// A power of two that makes the adjoint velocity of order one. Residuals are often so small that
/// products of the unscaled field would underflow in FP32.
template <class Real>
double adjoint_scale(const Solid<Real>& solid, const std::vector<Trace>& sources, double dt) {
  double force = 0;
  for (const Trace& trace : sources) {
    for (const double value : trace.values) force = std::max(force, std::abs(value));
  }
  double mass = 0;
  for (const SolidBlock<Real>& block : solid.blocks()) {
    mass = std::max<double>(mass, std::ranges::max(block.mass));
  }
  force = solid.engine().world().max(force);
  mass = solid.engine().world().max(mass);
  return force > 0 ? std::exp2(std::round(std::log2(mass / (dt * force)))) : 1;
}

template <class Real>
class AdjointRun {
 public:
  AdjointRun(const Solid<Real>& solid, const TimeAxis& axis, const Misfit& misfit,
             const AdjointOptions& options)
      : solid_(solid),
        axis_(axis),
        misfit_(misfit),
        restart_(options.restart),
        steps_done_(restart_.first_step()),
        scheme_(solid.subdomain().problem.scheme),
        forward_(solid, scheme_, axis.dt, Tracking::all_nodes, options.initial),
        adjoint_(solid, scheme_, axis.dt, Tracking::all_nodes, options.initial),
        sources_(solid, point_sources(solid.subdomain(), axis)),
        recorder_(solid, axis.steps),
        sums_(solid),
        adjoint_snapshot_(solid) {
    if (restart_.from && steps_done_ > 0) {
      adjoint_.restore_from(*restart_.from);
      sums_.restore_from(*restart_.from);
      recorder_.resume(restart_.from->seismograms, axis.steps);
      measure();
    }
    runtime::Graph::wait();
  }

  AdjointResult run(const ReplayRecord& replay) {
    allocate(replay.plan);
    runtime::Pacer pacer(solid_.engine(), replay.forward_steps + replay.plan.steps,
                         solid_.subdomain().dealing.blocks,
                         solid_.subdomain().problem.mesh->element_count(),
                         [&] { return submit_health_check(); });
    for (const auto& [kind, slot, first, last] : replay_actions(replay.plan)) {
      if (kind == Action::save) forward_.submit_save(checkpoints_[slot]);
      if (kind == Action::restore) forward_.submit_restore(checkpoints_[slot]);
      for (std::int64_t n = first; n < last; ++n) {
        step_forward(n, kind == Action::reverse ? &snapshots_[n - first] : nullptr);
        pacer.step_submitted();
        if (pacer.should_stop()) checkpoint(true);
      }
      if (kind != Action::reverse) continue;
      if (!adjoint_sources_) measure();
      for (std::int64_t n = last - 1; n >= first; --n) {
        step_adjoint(n, snapshots_[n - first]);
        pacer.step_submitted();
        if (pacer.should_stop() || restart_.is_due(steps_done_)) checkpoint(pacer.should_stop());
      }
    }
    runtime::LoopRecord loop = pacer.finish();
    checkpoints_.clear();
    snapshots_.clear();
    return {{std::move(seismograms_), std::move(loop)},
            misfit_value_,
            sums_.download(axis_.dt, scale_),
            replay};
  }

 private:
  void allocate(const ReplayPlan& plan) {
    checkpoints_.resize(plan.checkpoints);
    for (std::vector<NodalField<Real>>& checkpoint : checkpoints_) {
      std::generate_n(std::back_inserter(checkpoint), Wavefield<Real>::checkpoint_fields(scheme_),
                      [&] { return allocate_field(solid_); });
    }
    for (std::int64_t n = 0; n < plan.segment_steps; ++n) snapshots_.emplace_back(solid_);
  }

  /// The first sweep goes through all the steps in order, and records them.
  void step_forward(std::int64_t n, Snapshot<Real>* snapshot) {
    forward_.submit_step({.number = n,
                          .sources = &sources_,
                          .recorder = adjoint_sources_ ? nullptr : &recorder_,
                          .snapshot = snapshot});
  }

  /// Adjoint step N − n meets forward step n, where N is the last.
  void step_adjoint(std::int64_t n, const Snapshot<Real>& forward) {
    adjoint_.submit_step({.number = axis_.steps - 1 - n,
                          .sources = adjoint_sources_.get(),
                          .snapshot = &adjoint_snapshot_});
    sums_.submit_step(forward, adjoint_snapshot_);
    ++steps_done_;
  }

  /// The forward field is not saved: a resumed run replays the steps that are still to be met.
  void checkpoint(bool stops) const {
    if (!restart_.save || steps_done_ == axis_.steps) return;
    SavedState state;
    if (steps_done_ > 0) {
      state = {steps_done_, seismograms_, axis_.steps};
      adjoint_.save_to(state);
      sums_.save_to(state);
    }
    restart_.checkpoint(solid_.engine().world(), state, stops);
  }

  void measure() {
    seismograms_ = std::move(recorder_.seismograms());
    const Measurement measurement = misfit_(seismograms_, axis_);
    misfit_value_ = total_misfit(solid_.subdomain(), measurement);
    scale_ = adjoint_scale(solid_, measurement.adjoint_sources, axis_.dt);
    adjoint_sources_ = std::make_unique<Sources<Real>>(
        solid_, reversed_sources(solid_.subdomain(), measurement.adjoint_sources, scale_));
  }

  std::future<bool> submit_health_check() {
    return std::async(std::launch::deferred, [forward = forward_.submit_health_check(),
                                              adjoint = adjoint_.submit_health_check()]() mutable {
      return forward.get() && adjoint.get();
    });
  }

  const Solid<Real>& solid_;
  TimeAxis axis_;
  const Misfit& misfit_;
  const Restart& restart_;
  std::int64_t steps_done_;  ///< by the adjoint field
  Scheme scheme_;
  Wavefield<Real> forward_, adjoint_;
  Sources<Real> sources_;
  std::unique_ptr<Sources<Real>> adjoint_sources_;
  Recorder<Real> recorder_;
  KernelSums<Real> sums_;
  Snapshot<Real> adjoint_snapshot_;
  std::vector<Snapshot<Real>> snapshots_;
  std::vector<std::vector<NodalField<Real>>> checkpoints_;
  std::vector<Seismogram> seismograms_;
  double misfit_value_ = 0;
  double scale_ = 1;
  runtime::WaitForTasks wait_;
};

}  // namespace

template <class Real>
AdjointResult run_adjoint(const Solid<Real>& solid, const TimeAxis& axis, const Misfit& misfit,
                          const AdjointOptions& options) {
  AdjointRun<Real> run(solid, axis, misfit, options);
  return run.run(plan_within_budget(solid, axis.steps - options.restart.first_step(), options));
}

template AdjointResult run_adjoint(const Solid<float>&, const TimeAxis&, const Misfit&,
                                   const AdjointOptions&);
template AdjointResult run_adjoint(const Solid<double>&, const TimeAxis&, const Misfit&,
                                   const AdjointOptions&);

}  // namespace starsem::waves
