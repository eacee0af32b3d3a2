#pragma once

#include "miniapp/waves/adjoint/replay_plan.hpp"
#include "miniapp/waves/kernels/kernel_sums.hpp"
#include "miniapp/waves/misfit/misfit.hpp"
#include "miniapp/waves/survey/forward.hpp"

namespace starsem::waves {

struct AdjointOptions {
  /// Bytes per rank for checkpoints and snapshots; by default most of what is free.
  std::optional<std::size_t> memory{};
  std::optional<ReplayPlan> plan{};  ///< overrides the budget
  Initial initial{};                 ///< of both fields
  std::int64_t stride = 1;           ///< the kernels take the steps whose number it divides
  bool wants_anisotropy = false;     ///< its kernels, even for an isotropic body
};

/// What the replay may take of the free memory, within a limit. It is the same on every rank, and
/// so is the plan, because they exchange halos at every replayed step. All ranks call it.
double replay_budget(const runtime::Engine& engine, std::optional<std::size_t> memory);

/// Of the forward or the adjoint field. If the kernels take every step, the accelerations follow
/// from neighbouring snapshots, which then need only `least`. The Coriolis force's kernel and
/// kernel_inertia itself need them whole.
template <class Real>
WavefieldOptions field_options(const Experiment<Real>& experiment, const AdjointOptions& options,
                               int sense, Saved least);

struct ReplayRecord {
  ReplayPlan plan;
  std::int64_t bytes;  ///< on the rank that needs most
  std::int64_t forward_steps;
};

struct AdjointResult {
  std::vector<Seismogram> seismograms;
  double misfit;
  Kernels kernels;
  ReplayRecord replay;
  double adjoint_scale;  ///< that field was so many times too large
};

/// Runs the forward and adjoint problems for a misfit's kernels. The adjoint field takes its
/// sources from the misfit, and spins the other way. Its steps are those that count as done.
template <class Real>
class Adjoint : public WaveStepper {
 public:
  /// `adjoint` is what else acts on that field; only its terms count.
  Adjoint(const Experiment<Real>& experiment, Misfit misfit, AdjointOptions options,
          const Drive<Real>& forward, const Drive<Real>& adjoint = {});

  void begin() override;
  void submit_step() override;
  std::int64_t steps_left() const override { return steps_left_; }
  std::future<bool> submit_check() override;
  void exchange_with(runtime::Archive& archive) override;
  bool is_due(std::int64_t every) const override { return count_ > 0 && count_ % every == 0; }
  std::string progress() const override;
  std::vector<Seismogram>& seismograms() override { return recorder_.seismograms(); }

  /// What else drove the adjoint field was `scale` times too large. All ranks call it.
  AdjointResult result(double scale = 1);

  std::optional<double> budget;  ///< if it is set before begin(), in place of replay_budget()

 private:
  /// The forward steps before this one have yet to meet the adjoint field.
  std::int64_t unmet() const { return experiment_.axis.steps - steps_done; }
  void plan_steps(std::int64_t first, std::int64_t last);
  void take_stored_steps();
  void measure();
  void submit_adjoint_step(const FieldSet* forward);
  void submit_batch();

  Experiment<Real> experiment_;
  const Domain& domain_ = experiment_.body.domain;
  Misfit misfit_;
  AdjointOptions options_;
  double forward_scale_;
  Wavefield<Real> forward_, adjoint_;
  Recorder<Real> recorder_;
  KernelSums<Real> sums_;
  std::vector<FieldSet> checkpoints_, snapshots_;  ///< of the forward field
  std::vector<FieldSet> adjoint_snapshots_;        ///< one for each step of a batch
  std::vector<Meeting> batch_;                     ///< the steps that wait for it
  const FieldSet* before_batch_ = nullptr;  ///< the snapshot that met last, if of the same segment

  ReplayRecord replay_{};
  std::deque<ReplayAction> actions_;  ///< that are still to end
  std::int64_t steps_left_ = 0;
  std::int64_t forward_done_ = 0;  ///< where the forward field is
  std::int64_t count_ = 0;         ///< of the last step in its pass; 0 if it was a replay
  std::optional<double> misfit_value_;
  double adjoint_scale_ = 1;
  runtime::WaitForTasks wait_;
};

/// For the shot's own sources.
template <class Real>
AdjointResult run_adjoint(const Experiment<Real>& experiment, Misfit misfit,
                          AdjointOptions options = {}) {
  Adjoint<Real> run(experiment, std::move(misfit), std::move(options), drive_of(experiment));
  run_to_end(experiment.body.domain.engine, run);
  return run.result();
}

}  // namespace starsem::waves
