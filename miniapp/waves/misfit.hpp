// What drives the adjoint field.
#pragma once

#include "miniapp/waves/recorder.hpp"
#include "miniapp/waves/sources.hpp"

namespace starsem::waves {

/// One component at one receiver, in forward time, with a value per step.
struct Trace {
  std::size_t receiver;  ///< position in Subdomain::receivers
  int component;
  std::vector<double> values;
};

struct Measurement {
  std::vector<double> misfits;  ///< of each of this rank's receivers
  std::vector<Trace> adjoint_sources;
};

/// Adds up the receivers in the problem's order, so the ranks make no difference. All ranks call
/// it.
double total_misfit(const Subdomain& subdomain, const Measurement& measurement);

using Misfit = std::function<Measurement(const std::vector<Seismogram>&, const TimeAxis&)>;

/// Ψ = ½ Δt Σ (u − observed)², over the observed components.
Misfit waveform_misfit(std::vector<Trace> observed);

/// Ψ = Δt Σ f · u, whose adjoint sources are the given f.
Misfit linear_misfit(std::vector<Trace> adjoint_sources);

/// Point forces at the receivers, reversed in time and multiplied by `scale`.
std::vector<PointSource> reversed_sources(const Subdomain& subdomain,
                                          const std::vector<Trace>& adjoint_sources, double scale);

}  // namespace starsem::waves
