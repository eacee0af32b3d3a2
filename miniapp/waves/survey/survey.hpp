#pragma once

#include "codelets/waves/points/sample.hpp"
#include "miniapp/waves/domain/body.hpp"

namespace starsem::waves {

using codelets::Channels;

/// A source or receiver that this rank holds.
struct Site {
  std::size_t index;  ///< in the shot's list
  mesh::Location location;
};

/// A shot, with its sources and receivers found in a domain.
struct Survey {
  /// Throws InputError on all ranks if one is outside the mesh, or cannot be where it is.
  Survey(const Domain& where, Shot what);

  /// One of this rank's receivers.
  const Receiver& receiver(std::size_t r) const { return shot.receivers[receivers[r].index]; }

  const Domain& domain;
  Shot shot;
  std::vector<Site> sources, receivers;
};

/// What a run is made of.
template <class Real>
struct Experiment {
  const Body<Real>& body;
  const Survey& survey;
  TimeAxis axis;
  Channels recorded = codelets::channels::all;  ///< by the receivers
};

/// A problem on the workers.
template <class Real>
struct Scene {
  Scene(const runtime::Engine& engine, const Problem& problem)
      : domain(engine, problem), survey(domain, problem), body(domain) {
    body.set_model();
  }

  Experiment<Real> over(const TimeAxis& axis) const { return {body, survey, axis}; }

  Domain domain;
  Survey survey;
  Body<Real> body;
};

}  // namespace starsem::waves
