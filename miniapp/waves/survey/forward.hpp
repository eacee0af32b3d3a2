#pragma once

#include "miniapp/runtime/graph/pacer.hpp"
#include "miniapp/waves/stepping/frame.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

struct ForwardResult {
  std::vector<Seismogram> seismograms;  ///< in the order of Domain::receivers
  runtime::LoopRecord loop;
  std::int64_t resumed_after = 0;  ///< steps that the loop does not cover
};

/// The seismogram of one of the problem's receivers, on all ranks.
Seismogram share_seismogram(const Domain& domain, const ForwardResult& result, std::size_t receiver,
                            std::int64_t steps);

/// Paces so many steps of a domain.
inline runtime::Pacer pacer_for(const Domain& domain, std::int64_t steps,
                                runtime::Pacer::HealthCheck check) {
  return {domain.engine, steps, domain.dealing.blocks, domain.problem.mesh->element_count(),
          std::move(check)};
}

/// What acts on a field.
template <class Real>
struct Drive {
  const Sources<Real>* sources = nullptr;
  NoisePart<Real> noise{};
  double scale = 1;  ///< the field is so many times too large; its seismograms are not
  int sense = 1;     ///< as in WavefieldOptions
};

/// Takes a wavefield through all the steps, with the problem's receivers.
template <class Real>
ForwardResult run_forward(const Body<Real>& body, const TimeAxis& axis, Wavefield<Real>& field,
                          const Drive<Real>& drive, Restart restart = {}, const Movie& movie = {});

/// And with its sources.
template <class Real>
ForwardResult run_forward(const Body<Real>& body, const TimeAxis& axis, Wavefield<Real>& field,
                          Restart restart = {}, const Movie& movie = {}) {
  const Sources<Real> sources(body, axis);
  return run_forward(body, axis, field, Drive<Real>{&sources}, std::move(restart), movie);
}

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
