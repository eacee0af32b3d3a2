// Between the public API's shots, traces and kernels, and those of the solver.
#pragma once

#include "miniapp/waves/adjoint/adjoint.hpp"
#include "miniapp/waves/input/case.hpp"
#include "starsem/simulation.hpp"

namespace starsem::driver {

Shot shot_of(const waves::Shot& shot, const TimeAxis& axis);
/// Throws InputError for one that the case's mesh or steps cannot carry.
waves::Shot checked_shot(const Shot& shot, const io::Case& input, const TimeAxis& axis);

/// Those of all receivers, on all ranks.
std::vector<Traces> traces_of(const waves::Survey& survey,
                              const std::vector<waves::Seismogram>& own, const TimeAxis& axis);
/// Those of this rank's receivers. Throws InputError unless all fit the shot and the axis.
std::vector<waves::Trace> traces_of(const waves::Survey& survey,
                                    const std::vector<Traces>& observed, const TimeAxis& axis);

Points points_of(const waves::Domain& domain);

/// With only the kernels and the Hessian. Throws NumericalError unless they are finite.
Gradient values_of(const waves::Kernels& kernels);

}  // namespace starsem::driver
