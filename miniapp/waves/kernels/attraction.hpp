// A change of the density at one radius changes g at all those above.
#pragma once

#include "miniapp/waves/domain/domain.hpp"

namespace starsem::waves {

/// For each of this rank's blocks, a number at each point of each element.
using PointValues = std::vector<std::vector<double>>;

/// Adds that effect to K_ρ, from ∂Ψ/∂ln g at each point. g is taken to follow the mean density over
/// each sphere. All ranks call it.
void add_attraction(PointValues& kernel, const Domain& domain, const PointValues& by_gravity);

}  // namespace starsem::waves
