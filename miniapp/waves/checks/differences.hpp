// Central differences of misfits, to hold kernels against.
#pragma once

#include "miniapp/waves/checks/fixtures.hpp"

namespace starsem::verification {

/// A smooth relative change of the model.
using Bump = double (*)(const Point&);

/// It vanishes on the faces of small_problem(), and at the receivers of marine_problem(), whose
/// readings depend on the medium.
double box_bump(const Point& x);

/// The parameter behind a kernel; `c11` stands for all 21 coefficients.
struct Change {
  waves::Matter matter;
  waves::kernel::Index parameter;
  Bump bump = box_bump;
  /// Problem::gravity after a change of that size, if it has another.
  std::function<std::function<double(double)>(double)> gravity{};
};

Problem perturbed(Problem problem, const Change& change, double size);

/// dΨ/d(size), as the kernels have it.
double predicted_slope(const waves::Kernels& kernels, const Change& change);

/// Gives the seismograms of a body.
using Simulate = std::function<Seismograms(const Scene<double>&)>;

/// The same slope of each misfit, from two runs.
std::vector<double> measured_slopes(const runtime::Engine& engine, const Problem& problem,
                                    const TimeAxis& axis, const std::vector<waves::Misfit>& misfits,
                                    const Change& change, const Simulate& run);

}  // namespace starsem::verification
