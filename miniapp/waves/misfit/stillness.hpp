// The adjoint source of a delay or a correlation grows as its trace shrinks, so a trace of noise
// would swamp the others. Each window is judged by its own station alone, which makes it the same
// on any number of ranks, and lets a distant station count as much as a near one.
#pragma once

#include "miniapp/waves/misfit/observation.hpp"

namespace starsem::waves {

/// What a trace is judged against.
struct Stillness {
  /// `all` has the other traces of its station. The seismogram has all channels.
  Stillness(const Observation& trace, std::span<const Observation> all, const Survey& survey,
            const Seismogram& seismogram, double fastest_speed);

  /// Why a window holds no wave, if it does not. The observed one comes `lag` steps earlier.
  std::optional<Flaw> flaw_of(const std::vector<double>& synthetic,
                              const std::vector<double>& observed,
                              const std::vector<double>& weights, const TimeAxis& axis,
                              std::ptrdiff_t lag = 0) const;

  double synthetic_size, observed_size = 0;  ///< in the trace's unit
  double first_arrival;
};

}  // namespace starsem::waves
