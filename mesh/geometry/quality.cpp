#include "mesh/geometry/quality.hpp"

#include <algorithm>
#include <limits>

#include "mesh/geometry/quadrature.hpp"

namespace starsem::mesh {

Quality quality_of(const Element& element) {
  static const Basis<double> corners = gll_basis(1);
  static const Basis<double> many = gll_basis(4);
  Quality quality{std::numeric_limits<double>::infinity(), 0, 1};
  const auto add = [&](int /*point*/, const Point& r, double /*weight*/) {
    const Frame<double> t = element.tangents(r);
    const std::array half{length(t.xi), length(t.eta), length(t.zeta)};
    quality.shortest_edge = std::min(quality.shortest_edge, 2 * std::ranges::min(half));
    quality.longest_edge = std::max(quality.longest_edge, 2 * std::ranges::max(half));
    const double scaled = metric_of(t).jacobian / (half[0] * half[1] * half[2]);
    quality.scaled_jacobian = std::min(quality.scaled_jacobian, std::isfinite(scaled) ? scaled : 0);
  };
  for_each_reference_point(corners, add);
  // A trilinear element that is far from a brick can be twisted inside though its corners are not.
  if (element.curve != nullptr || quality.scaled_jacobian < 0.5)
    for_each_reference_point(many, add);
  return quality;
}

}  // namespace starsem::mesh
