// Smoothing by diffusion on the mesh.
#pragma once

#include "miniapp/waves/domain/domain.hpp"

namespace starsem::waves {

/// The standard deviations of the Gaussian that a spike becomes. On a globe, the vertical is
/// radial.
struct SmoothingLengths {
  double horizontal, vertical;
};

/// Smooths values that are in the order of a PointModel. Nothing crosses the mesh's faces, or
/// passes between a solid and a fluid. So it keeps Σ volume · value, and is symmetric in that inner
/// product. All ranks call it, and throw InputError together.
std::vector<double> smooth(const Domain& domain, std::span<const double> values,
                           const SmoothingLengths& lengths);

}  // namespace starsem::waves
