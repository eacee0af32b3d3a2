#pragma once

#include "miniapp/waves/misfit/misfit.hpp"

namespace starsem::waves {

/// Ψ = ½ Σ ΔT², with ΔT how much later s is than the observed trace, by cross-correlation. A window
/// that has no such delay is among the measurement's omissions. No wave is faster than
/// `fastest_speed`, or not by much.
Misfit traveltime_misfit(std::vector<Trace> observed, const Survey& survey, double fastest_speed);

}  // namespace starsem::waves
