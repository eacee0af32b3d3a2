#include "mesh/locate.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/gll.hpp"

namespace starsem::mesh {
namespace {

/// How far outside [−1, 1] rounding may leave a point that lies on a face.
constexpr double tolerance = 1e-7;

/// Half the size of a box, around the element's centre, that contains it.
Point reach_of(const Hexahedron<double>& h) {
  Point reach{};
  for (const Point& term : {h.xi, h.eta, h.zeta, h.xi_eta, h.xi_zeta, h.eta_zeta, h.xi_eta_zeta}) {
    reach += Point{std::abs(term.x), std::abs(term.y), std::abs(term.z)};
  }
  return (1 + 4 * tolerance) * reach;
}

/// Inverts the element's map by Newton's method.
std::optional<Point> reference_coordinates(const Hexahedron<double>& shape, const Point& target) {
  Point r{};
  for (int iteration = 0; iteration < 30; ++iteration) {
    const Point miss = target - position(shape, r.x, r.y, r.z);
    const auto [cofactor, jacobian] = metric(shape, r.x, r.y, r.z);
    const Point step = (1 / jacobian) * Point{dot(cofactor.xi, miss), dot(cofactor.eta, miss),
                                              dot(cofactor.zeta, miss)};
    r += step;
    if (length(step) < tolerance) {
      const bool inside = std::max({std::abs(r.x), std::abs(r.y), std::abs(r.z)}) <= 1 + tolerance;
      return inside ? std::optional(r) : std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::optional<Location>> locate(std::span<const Block> blocks,
                                            std::span<const Point> points) {
  std::vector<std::size_t> by_x(points.size());
  std::iota(by_x.begin(), by_x.end(), 0);
  const auto x_of = [&](std::size_t p) { return points[p].x; };
  std::ranges::sort(by_x, {}, x_of);

  std::vector<std::optional<Location>> found(points.size());
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    for (std::size_t e = 0; e < blocks[b].elements.size(); ++e) {
      const Element& element = blocks[b].elements[e];
      const GlobalId precedence = GlobalId{blocks[b].kinds[e]} << 56 | element.id;
      const Point centre = element.shape.centre;
      const Point reach = reach_of(element.shape);
      for (auto p = std::ranges::lower_bound(by_x, centre.x - reach.x, {}, x_of);
           p != by_x.end() && x_of(*p) <= centre.x + reach.x; ++p) {
        std::optional<Location>& best = found[*p];
        const Point offset = points[*p] - centre;
        if (std::abs(offset.y) > reach.y || std::abs(offset.z) > reach.z) continue;
        if (best && best->precedence < precedence) continue;
        if (const auto reference = reference_coordinates(element.shape, points[*p])) {
          best = {precedence, b, e, *reference};
        }
      }
    }
  }
  return found;
}

std::vector<ShapeFunction> shape_functions(const Basis<double>& basis,
                                           const Hexahedron<double>& shape,
                                           const Point& reference) {
  const Lagrange a = lagrange_at(basis, reference.x);
  const Lagrange b = lagrange_at(basis, reference.y);
  const Lagrange c = lagrange_at(basis, reference.z);
  const Metric<double> m = metric(shape, reference.x, reference.y, reference.z);
  std::vector<ShapeFunction> functions;
  for_each_point(basis.degree, [&](int /*point*/, int i, int j, int k) {
    const Point gradient =
        scaled_gradient(m, a.slope[i] * b.value[j] * c.value[k],
                        a.value[i] * b.slope[j] * c.value[k], a.value[i] * b.value[j] * c.slope[k]);
    functions.push_back({a.value[i] * b.value[j] * c.value[k], (1 / m.jacobian) * gradient});
  });
  return functions;
}

}  // namespace starsem::mesh
