#include "mesh/quality.hpp"

#include <algorithm>
#include <limits>

namespace starsem::mesh {

Quality quality_of(const Hexahedron<double>& shape) {
  Quality quality{std::numeric_limits<double>::infinity(), 0, 1};
  for (int corner = 0; corner < 8; ++corner) {
    const auto side = [&](int axis) { return (corner >> axis & 1) == 0 ? -1.0 : 1.0; };
    const Frame<double> t = tangents(shape, side(0), side(1), side(2));
    const std::array half{length(t.xi), length(t.eta), length(t.zeta)};
    quality.shortest_edge = std::min(quality.shortest_edge, 2 * std::ranges::min(half));
    quality.longest_edge = std::max(quality.longest_edge, 2 * std::ranges::max(half));
    quality.scaled_jacobian = std::min(
        quality.scaled_jacobian, dot(t.zeta, cross(t.xi, t.eta)) / (half[0] * half[1] * half[2]));
  }
  return quality;
}

}  // namespace starsem::mesh
