#pragma once

#include "miniapp/runtime/pacer.hpp"
#include "miniapp/waves/wavefield.hpp"

namespace starsem::waves {

struct ForwardResult {
  std::vector<Seismogram> seismograms;  ///< in the order of Subdomain::receivers
  runtime::LoopRecord loop;
};

/// The seismogram of one of the problem's receivers, on all ranks.
Seismogram share_seismogram(const Subdomain& subdomain, const ForwardResult& result,
                            std::size_t receiver, std::int64_t steps);

/// Takes a wavefield through all the steps, with the problem's sources and receivers.
template <class Real>
ForwardResult run_forward(const Solid<Real>& solid, const TimeAxis& axis, Wavefield<Real>& field,
                          const Restart& restart = {});

template <class Real>
ForwardResult run_forward(const Solid<Real>& solid, const TimeAxis& axis,
                          const Displacement& initial = {}, const Restart& restart = {}) {
  Wavefield<Real> field(solid, solid.subdomain().problem.scheme, axis.dt, Tracking::needed_nodes,
                        initial);
  return run_forward(solid, axis, field, restart);
}

}  // namespace starsem::waves
