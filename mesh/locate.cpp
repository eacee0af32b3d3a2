#include "mesh/locate.hpp"

#include <nanoflann.hpp>

#include <algorithm>

#include "mesh/gll.hpp"

namespace starsem::mesh {
namespace {

/// How far outside [−1, 1] rounding may leave a point that lies on a face.
constexpr double tolerance = 1e-7;

/// A k-d tree of the points, in space or in plan.
class PointIndex {
 public:
  PointIndex(std::span<const Point> points, int dimensions)
      : points_(points), dimensions_(dimensions), tree_(dimensions, *this) {}

  /// The points that may lie in an element, or in plan over it.
  std::vector<std::uint32_t> near(const Element& element) const {
    Point reach = (1 + 4 * tolerance) * element.reach();
    if (dimensions_ == 2) reach.z = 0;
    Found found{dot(reach, reach), {}};
    const std::array centre{element.shape.centre.x, element.shape.centre.y, element.shape.centre.z};
    if (!points_.empty()) tree_.findNeighbors(found, centre.data(), {});
    return found.points;
  }

  // nanoflann calls these, and those of Found.
  std::size_t kdtree_get_point_count() const { return points_.size(); }
  double kdtree_get_pt(std::size_t point, std::size_t axis) const {
    return points_[point][static_cast<int>(axis)];
  }
  static bool kdtree_get_bbox(auto& /*box*/) { return false; }

 private:
  struct Found {
    using DistanceType = double;

    double squared_radius;
    std::vector<std::uint32_t> points;

    double worstDist() const { return squared_radius; }
    bool addPoint(double /*distance*/, std::uint32_t point) {
      points.push_back(point);
      return true;
    }
    static bool full() { return true; }
    static void sort() {}
  };

  std::span<const Point> points_;
  int dimensions_;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, PointIndex>, PointIndex>
      tree_;
};

/// Newton's method from `r`, with step(r) the next correction.
template <class Step>
std::optional<Point> solve_within(Point r, const Step& step) {
  for (int iteration = 0; iteration < 30; ++iteration) {
    const Point correction = step(r);
    r += correction;
    if (length(correction) < tolerance) {
      const bool inside = std::max({std::abs(r.x), std::abs(r.y), std::abs(r.z)}) <= 1 + tolerance;
      return inside ? std::optional(r) : std::nullopt;
    }
  }
  return std::nullopt;
}

/// Where the vertical line through a point meets a face.
std::optional<Point> under_point(const Element& element, int face, const Point& point) {
  const int first = (face / 2 + 1) % 3;
  const int second = (face / 2 + 2) % 3;
  Point start{};
  start[face / 2] = face % 2 == 0 ? -1 : 1;
  return solve_within(start, [&](const Point& r) {
    const Frame<double> frame = element.tangents(r);
    const std::array t{frame.xi, frame.eta, frame.zeta};
    const Point miss = point - element.position(r);
    const double area = cross(t[first], t[second]).z;
    Point step{};
    step[first] = cross(miss, t[second]).z / area;
    step[second] = cross(t[first], miss).z / area;
    return step;
  });
}

}  // namespace

std::optional<Point> reference_coordinates(const Element& element, const Point& position) {
  return solve_within({}, [&](const Point& r) {
    const Point miss = position - element.position(r);
    const auto [cofactor, jacobian] = element.metric(r);
    return (1 / jacobian) *
           Point{dot(cofactor.xi, miss), dot(cofactor.eta, miss), dot(cofactor.zeta, miss)};
  });
}

std::vector<std::optional<Location>> locate(std::span<const Block> blocks,
                                            std::span<const Point> points) {
  const PointIndex index(points, 3);
  std::vector<std::optional<Location>> found(points.size());
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    for (std::size_t e = 0; e < blocks[b].elements.size(); ++e) {
      const Element& element = blocks[b].elements[e];
      const GlobalId precedence = GlobalId{blocks[b].kinds[e]} << 56 | element.id;
      for (const std::uint32_t p : index.near(element)) {
        std::optional<Location>& best = found[p];
        if (best && best->precedence < precedence) continue;
        if (const auto reference = reference_coordinates(element, points[p]))
          best = {precedence, b, e, *reference};
      }
    }
  }
  return found;
}

std::vector<std::optional<std::uint8_t>> kinds_at(const Mesh& mesh, const Classifier& classify,
                                                  std::span<const Point> points) {
  const PointIndex index(points, 3);
  std::vector<std::optional<std::uint8_t>> kinds(points.size());
  for (const GlobalId id : mesh.elements_in_line_with(points)) {
    const Element element = mesh.element(id);
    for (const std::uint32_t p : index.near(element)) {
      if (reference_coordinates(element, points[p]))
        kinds[p] = std::min(classify(element), kinds[p].value_or(UINT8_MAX));
    }
  }
  return kinds;
}

std::vector<std::optional<double>> surface_heights(const Mesh& mesh,
                                                   std::span<const Point> points) {
  const PointIndex index(points, 2);
  std::vector<std::optional<double>> heights(points.size());
  for (const GlobalId id : mesh.elements_in_line_with(points)) {
    const Element element = mesh.element(id);
    for (int face = 0; face < 6; ++face) {
      if (element.boundary[face] == no_boundary) continue;
      for (const std::uint32_t p : index.near(element)) {
        if (const auto r = under_point(element, face, points[p]))
          heights[p] = std::max(heights[p], std::optional(element.position(*r).z));
      }
    }
  }
  return heights;
}

std::vector<ShapeFunction> shape_functions(const Basis<double>& basis, const Element& element,
                                           const Point& reference) {
  const Lagrange a = lagrange_at(basis, reference.x);
  const Lagrange b = lagrange_at(basis, reference.y);
  const Lagrange c = lagrange_at(basis, reference.z);
  const Metric<double> m = element.metric(reference);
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
