#include "mesh/generators/triangle_grid.hpp"

#include <numbers>

namespace starsem::mesh {
namespace {

class TrianglePlane : public TriangleGrid {
 public:
  TrianglePlane(GlobalId n, GlobalId m, double edge) : n_(n), m_(m), edge_(edge) {}

  GlobalId cell_count() const override { return 2 * n_ * m_; }
  double spectral_bound() const override { return 24; }

  Triangle triangle(GlobalId cell) const override {
    const auto vertex = [&](int di, int dj) {
      return at(static_cast<double>((cell / 2 + di) % n_),
                static_cast<double>((cell / 2 / n_ + dj) % m_));
    };
    if (cell % 2 == 0) return {vertex(0, 0), vertex(1, 0), vertex(0, 1)};
    return {vertex(1, 0), vertex(1, 1), vertex(0, 1)};
  }

  std::vector<GlobalId> cells_around(const Point& vertex) const override {
    const Point steps = steps_to(vertex);
    const auto cell = [&](int di, int dj, int upper) {
      const GlobalId i = (std::llround(steps.x) + n_ + di) % n_;
      return 2 * (i + (std::llround(steps.y) + m_ + dj) % m_ * n_) + upper;
    };
    return {cell(0, 0, 0),  cell(-1, 0, 0), cell(-1, 0, 1),
            cell(0, -1, 0), cell(0, -1, 1), cell(-1, -1, 1)};
  }

  Point near(const Point& x, const Point& anchor) const override {
    const Point steps = steps_to(x - anchor);
    const auto n = static_cast<double>(n_);
    const auto m = static_cast<double>(m_);
    return x - at(n * std::round(steps.x / n), m * std::round(steps.y / m));
  }

  Point up(const Point& /*x*/) const override { return {0, 0, 1}; }
  Point along(const Point& a, const Point& b, double share) const override {
    return a + share * (b - a);
  }
  double distance(const Point& a, const Point& b) const override { return length(b - a); }
  double area(const Triangle& t) const override {
    return length(cross(t[1] - t[0], t[2] - t[0])) / 2;
  }
  Point circumcentre(const Triangle& t) const override { return (1.0 / 3) * (t[0] + t[1] + t[2]); }

 private:
  static constexpr double height = std::numbers::sqrt3 / 2;

  // Not inlined, so that every caller gets the same rounding.
  [[gnu::noinline]] Point at(double i, double j) const {
    return {edge_ * (i + j / 2), edge_ * height * j, 0};
  }
  Point steps_to(const Point& x) const {
    return {(x.x - x.y / height / 2) / edge_, x.y / height / edge_, 0};
  }

  GlobalId n_, m_;
  double edge_;
};

/// A cell's number is that of its face of the icosahedron, and then a digit in base 4 for each
/// bisection.
class TriangleSphere : public TriangleGrid {
 public:
  TriangleSphere(int bisections, double radius) : bisections_(bisections), radius_(radius) {
    // The poles, and two rings of five corners between them.
    const auto ring = [&](int k) {
      const double longitude = std::numbers::pi * (k % 10) / 5;
      return project({2 * std::cos(longitude), 2 * std::sin(longitude), k % 2 == 0 ? 1.0 : -1.0});
    };
    std::vector<Point> rings(13);
    for (int k = 0; k < 13; ++k) rings[k] = k < 10 ? ring(k) : rings[k - 10];
    for (int k = 0; k < 10; k += 2) {
      faces_.push_back({Point{0, 0, radius}, rings[k], rings[k + 2]});
      faces_.push_back({rings[k], rings[k + 1], rings[k + 2]});
      faces_.push_back({rings[k + 2], rings[k + 1], rings[k + 3]});
      faces_.push_back({rings[k + 1], Point{0, 0, -radius}, rings[k + 3]});
    }
  }

  GlobalId cell_count() const override { return GlobalId{20} << 2 * bisections_; }
  /// It is 28.9 after six bisections, and tends to 29.23.
  double spectral_bound() const override { return 29.3; }

  Triangle triangle(GlobalId cell) const override {
    Triangle t = faces_[cell >> 2 * bisections_];
    for (int level = bisections_ - 1; level >= 0; --level) t = quarters(t)[cell >> 2 * level & 3];
    return t;
  }

  std::vector<GlobalId> cells_around(const Point& vertex) const override {
    std::vector<GlobalId> cells;
    for (int face = 0; face < 20; ++face) search(vertex, faces_[face], face, bisections_, cells);
    return cells;
  }

  Point near(const Point& x, const Point& /*anchor*/) const override { return x; }
  Point up(const Point& x) const override { return (1 / length(x)) * x; }
  Point along(const Point& a, const Point& b, double share) const override {
    const double angle = distance(a, b) / radius_;
    return project(std::sin((1 - share) * angle) * a + std::sin(share * angle) * b);
  }
  double distance(const Point& a, const Point& b) const override {
    return 2 * radius_ * std::asin(length(b - a) / (2 * radius_));
  }
  /// By the formula of Van Oosterom and Strackee for a solid angle.
  double area(const Triangle& t) const override {
    const double volume = std::abs(dot(t[0], cross(t[1] - t[0], t[2] - t[0])));
    const double sum = radius_ * radius_ + dot(t[0], t[1]) + dot(t[1], t[2]) + dot(t[2], t[0]);
    return 2 * radius_ * radius_ * std::atan2(volume, radius_ * sum);
  }
  Point circumcentre(const Triangle& t) const override {
    return project(cross(t[1] - t[0], t[2] - t[0]));
  }

 private:
  // Not inlined, so that every caller gets the same rounding.
  [[gnu::noinline]] Point project(const Point& x) const { return (radius_ / length(x)) * x; }

  std::array<Triangle, 4> quarters(const Triangle& t) const {
    const Triangle m{project(t[0] + t[1]), project(t[1] + t[2]), project(t[2] + t[0])};
    return {{{t[0], m[0], m[2]}, m, {m[0], t[1], m[1]}, {m[2], m[1], t[2]}}};
  }

  void search(const Point& vertex, const Triangle& t, GlobalId cell, int levels,
              std::vector<GlobalId>& cells) const {
    for (int side = 0; side < 3; ++side) {
      const Point inward = cross(t[side], t[(side + 1) % 3] - t[side]);
      if (dot(inward, vertex - t[side]) < -1e-9 * radius_ * length(inward)) return;
    }
    if (levels == 0) return cells.push_back(cell);
    const std::array<Triangle, 4> parts = quarters(t);
    for (int part = 0; part < 4; ++part)
      search(vertex, parts[part], 4 * cell + part, levels - 1, cells);
  }

  int bisections_;
  double radius_;
  std::vector<Triangle> faces_;
};

}  // namespace

std::shared_ptr<const TriangleGrid> triangle_plane(GlobalId n, GlobalId m, double edge_length) {
  return std::make_shared<TrianglePlane>(n, m, edge_length);
}

std::shared_ptr<const TriangleGrid> triangle_sphere(int bisections, double radius) {
  return std::make_shared<TriangleSphere>(bisections, radius);
}

}  // namespace starsem::mesh
