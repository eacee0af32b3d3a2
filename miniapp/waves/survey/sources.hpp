#pragma once

#include "miniapp/waves/stepping/wavefield.hpp"
#include "miniapp/waves/survey/survey.hpp"

namespace starsem::waves {

/// A force or a moment within one of this rank's elements.
struct PointSource {
  mesh::Location location;
  Point force;
  Sym3<double> moment;
  std::vector<double> amplitudes;  ///< one per step
};

/// The shot's own sources on this rank.
std::vector<PointSource> point_sources(const Survey& survey, const TimeAxis& axis);

/// A source as the nodes of its element feel it. In a fluid a load is x alone.
struct NodalSource {
  std::size_t block;
  Matter matter;
  std::vector<LocalId> nodes;
  std::vector<Point> loads;
  std::vector<double> amplitudes;
};

std::vector<NodalSource> nodal_sources(const Domain& domain, std::vector<PointSource> sources,
                                       double dt);

/// Multiplies the sources by a power of two that makes the velocity of order one, and returns it.
/// Residuals are often so small that products of the unscaled field would underflow in FP32.
template <class Real>
double normalise(const Body<Real>& body, std::vector<NodalSource>& sources, double dt);

/// The term that adds Δt times the loads of each step to the impulse.
template <class Real>
void add_sources(Wavefield<Real>& field, const std::vector<NodalSource>& sources);
/// For the shot's own.
template <class Real>
void add_sources(Wavefield<Real>& field, const Survey& survey, const TimeAxis& axis);

}  // namespace starsem::waves
