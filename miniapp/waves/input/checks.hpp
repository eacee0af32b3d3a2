// Whether a case's mesh and times can carry its sources.
#pragma once

#include "miniapp/waves/input/case.hpp"

namespace starsem::io {

class Entry;

/// Throws InputError if more than half of a source's energy is at frequencies that the mesh does
/// not resolve. A step or an impulse passes, because its traces are right once they are filtered.
void require_resolved(const Case& input);
/// The same for one source. `finer` describes a mesh that is finer by a factor.
void require_resolved(const waves::Spectrum& spectrum, const std::string& source, double resolved,
                      const std::function<std::string(double)>& finer);

/// Whether `output.decimation` would alias the traces, which are then filtered first.
bool needs_low_pass(const Case& input, double dt);

/// The frequency up to which the traces hold, by the mesh and by that filter.
double trusted_frequency(const Case& input, double dt);

/// Throws InputError, naming `start`, if that time cuts off a part of a wavelet.
void require_whole(const waves::Wavelet& wavelet, const std::string& source, const Entry& start);

/// Throws InputError if a noise case's lags cut its autocorrelation short. Otherwise it returns
/// what the user may not expect of the traces.
std::vector<std::string> check_times(const Case& input, const waves::TimeAxis& axis);

}  // namespace starsem::io
