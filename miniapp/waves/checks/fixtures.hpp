// What the checks share.
#pragma once

#include "mesh/generators/box.hpp"
#include "miniapp/waves/adjoint/adjoint.hpp"
#include "miniapp/waves/boundaries/standard.hpp"
#include "miniapp/workloads/checks.hpp"

namespace starsem::verification {

using mesh::Point;
using waves::Problem;
using waves::Scene;
using waves::Scheme;

inline const waves::Medium rock = waves::Medium::from_speeds(2700, 6000, 3500);
inline const waves::Medium water = waves::Medium::from_speeds(1000, 1500, 0);
inline constexpr waves::Love shale_moduli{9.6e10, 7.4e10, 2.9e10, 2.3e10, 3.2e10};
inline const waves::Medium shale = [] {
  const Point axis{0.36, -0.48, 0.8};
  return waves::Medium::from_stiffness(2600, waves::transverse_stiffness(shale_moduli, axis), axis);
}();

/// Rock in deformed elements of a kilometre, from the origin up, with free faces.
Problem rock_box(const mesh::GridIndex& elements, const std::array<bool, 3>& periodic = {});

/// 3³ elements of a varying medium with absorbing faces but on top, a force, and two receivers.
/// The second is on a node: the centre of an element.
Problem small_problem(Scheme scheme = Scheme::newmark);
inline constexpr TimeAxis small_axis{0, 0.008, 150};

/// The same under a layer of water, with solids of all four kinds side by side. One receiver is in
/// a solid that attenuates and is anisotropic, and one in the water.
Problem marine_problem(Scheme scheme = Scheme::newmark);
inline constexpr TimeAxis marine_axis{0, 0.005, 400};
inline constexpr double marine_receivers_x = 2300;

/// The same, deeper and so many elements across, with thin layers on both sides of the sea floor.
/// At its axis' step the rock has four levels, and the water two.
Problem graded_problem(int across = 3);
inline constexpr TimeAxis graded_axis{0, 0.009, 300};

/// Throws NumericalError unless it has three levels or more at that step.
void add_levels(Scene<double>& scene, double dt);

using Seismograms = std::vector<waves::Seismogram>;
using Signal = std::vector<Point>;
using Quantity = Point codelets::Sample<double>::*;

/// One receiver's record, on all ranks.
template <class Real>
Signal signal_at(const Scene<Real>& body, const Seismograms& result, const TimeAxis& axis,
                 std::size_t receiver,
                 Quantity quantity = &codelets::Sample<double>::displacement) {
  Signal signal;
  for (const auto& sample : share_seismogram(body.survey, result, receiver, axis.steps)) {
    signal.push_back(sample.*quantity);
  }
  return signal;
}

/// Some components of this rank's seismograms.
std::vector<waves::Trace> traces_of(const std::vector<waves::Seismogram>& seismograms,
                                    const std::vector<int>& components);

/// ‖got − expected‖ / ‖expected‖.
double relative_error(const Signal& got, const Signal& expected);

}  // namespace starsem::verification
