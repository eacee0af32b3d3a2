#pragma once

#include "miniapp/runtime/pacer.hpp"
#include "miniapp/waves/frame.hpp"
#include "miniapp/waves/wavefield.hpp"

namespace starsem::waves {

struct ForwardResult {
  std::vector<Seismogram> seismograms;  ///< in the order of Subdomain::receivers
  runtime::LoopRecord loop;
  std::int64_t resumed_after = 0;  ///< steps that the loop does not cover
};

/// The seismogram of one of the problem's receivers, on all ranks.
Seismogram share_seismogram(const Subdomain& subdomain, const ForwardResult& result,
                            std::size_t receiver, std::int64_t steps);

/// Paces so many steps of a subdomain.
inline runtime::Pacer pacer_for(const Subdomain& subdomain, std::int64_t steps,
                                runtime::Pacer::HealthCheck check) {
  return {subdomain.engine, steps, subdomain.dealing.blocks,
          subdomain.problem.mesh->element_count(), std::move(check)};
}

/// Takes a wavefield through all the steps, with the problem's sources and receivers.
template <class Real>
ForwardResult run_forward(const Body<Real>& body, const TimeAxis& axis, Wavefield<Real>& field,
                          Restart restart = {}, const Movie& movie = {});

template <class Real>
ForwardResult run_forward(const Body<Real>& body, const TimeAxis& axis, const Initial& initial = {},
                          Restart restart = {}, const Movie& movie = {}) {
  Wavefield<Real> field(body,
                        {.scheme = body.problem().scheme,
                         .dt = axis.dt,
                         .tracking = movie.wants ? Tracking::all_nodes : Tracking::needed_nodes,
                         .initial = initial});
  return run_forward(body, axis, field, std::move(restart), movie);
}

}  // namespace starsem::waves
