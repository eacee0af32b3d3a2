// Whether a case's mesh and times can carry its sources.
#pragma once

#include "miniapp/waves/input/case.hpp"

namespace starsem::io {

/// The one of case/survey.hpp, for each source.
void require_resolved(const Case& input);

/// Whether `output.decimation` would alias the traces, which are then filtered first.
bool needs_low_pass(const Case& input, double dt);

/// The frequency up to which the traces hold, by the mesh and by that filter.
double trusted_frequency(const Case& input, double dt);

/// Throws InputError if a noise case's lags cut its autocorrelation short. Otherwise it returns
/// what the user may not expect of the traces.
std::vector<std::string> check_times(const Case& input, const TimeAxis& axis);

}  // namespace starsem::io
