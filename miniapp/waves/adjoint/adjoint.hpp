#pragma once

#include "miniapp/waves/adjoint/replay_plan.hpp"
#include "miniapp/waves/kernels/kernels.hpp"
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
  Restart restart{};
};

struct ReplayRecord {
  ReplayPlan plan;
  std::size_t bytes;  ///< on the rank that needs most
  std::int64_t forward_steps;
};

struct AdjointResult {
  ForwardResult forward;  ///< its loop covers the forward, replayed and adjoint steps
  double misfit;
  Kernels kernels;
  ReplayRecord replay;
  double adjoint_scale;  ///< that field was so many times too large
};

/// Runs the forward and adjoint problems, and gives the misfit's kernels. The adjoint field takes
/// its sources from the misfit, and spins the other way.
template <class Real>
AdjointResult run_adjoint(const Body<Real>& body, const TimeAxis& axis, const Misfit& misfit,
                          AdjointOptions options, const Drive<Real>& forward,
                          const Drive<Real>& adjoint);

/// For the problem's own sources.
template <class Real>
AdjointResult run_adjoint(const Body<Real>& body, const TimeAxis& axis, const Misfit& misfit,
                          AdjointOptions options = {}) {
  const Sources<Real> sources(body, axis);
  return run_adjoint<Real>(body, axis, misfit, std::move(options), {&sources}, {});
}

}  // namespace starsem::waves
