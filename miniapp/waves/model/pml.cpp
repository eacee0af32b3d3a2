#include "miniapp/waves/model/pml.hpp"

#include <Eigen/Eigenvalues>
#include <numbers>

#include "codelets/waves/pml/short_real.hpp"

namespace starsem::waves {
namespace {

/// The share of a layer by which an element may reach into it and still count as outside.
constexpr double layer_slack = 1e-3;

/// ∫ d dx/speed: the fastest wave loses so many factors of e on its way straight to the back.
constexpr double absorption = 12;
/// dτ at the back. It absorbs waves that fade rather than travel, and slows the mesh's own.
constexpr double real_stretch = 4;
/// α over the angular frequency. Waves far below α are hardly absorbed.
constexpr double frequency_shift = 0.2;
/// ω_c, which is about the frequency of the mesh's own waves that would grow; and the γ of the
/// softest rock at the back. Both are in units of vs over the element's edge.
constexpr double corner_of_loss = 15, friction_of_soft_rock = 12;

double cubed(double x) { return x * x * x; }

/// d at the back, since d grows as the cube of the depth.
double largest_damping(double speed, double thickness) {
  return 4 * absorption * speed / thickness;
}

/// k_a v_a/ω of the three plane waves along k, for each axis a, as the columns of the result.
Eigen::Matrix3d shares_of_axes(const Stiffness& stiffness, const Point& k) {
  const auto point_of = [](const Eigen::Vector3d& v) { return Point{v.x(), v.y(), v.z()}; };
  Eigen::Matrix3d christoffel;
  for (int i = 0; i < 3; ++i) {
    const Point row = stress_of(stiffness, outer(point_of(Eigen::Vector3d::Unit(i)), k)) * k;
    christoffel.row(i) << row.x, row.y, row.z;
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> waves(christoffel);
  Eigen::Matrix3d shares;
  for (int wave = 0; wave < 3; ++wave) {
    const Point polarisation = point_of(waves.eigenvectors().col(wave));
    const Point flow = stress_of(stiffness, outer(polarisation, k)) * polarisation;
    for (int a = 0; a < 3; ++a) shares(wave, a) = k[a] * flow[a] / dot(k, flow);
  }
  return shares;
}

}  // namespace

void Pml::line(int side, double its_thickness, const mesh::Bounds& bounds) {
  const int axis = side / 2;
  thickness[side] = its_thickness;
  if (side % 2 == 0) {
    inner.low[axis] = bounds.low[axis] + its_thickness;
  } else {
    inner.high[axis] = bounds.high[axis] - its_thickness;
  }
}

Point Pml::depth_of(const Point& x) const {
  Point depth{};
  for (int side = 0; side < 6; ++side) {
    const int a = side / 2;
    const double beyond = side % 2 == 0 ? inner.low[a] - x[a] : x[a] - inner.high[a];
    if (beyond > layer_slack * thickness[side]) depth[a] = beyond / thickness[side];
  }
  return depth;
}

PmlAxes Pml::axes_of(const mesh::Element& element) const {
  PmlAxes axes = 0;
  for (int corner = 0; corner < 8 && exists(); ++corner) {
    const auto end = [&](int axis) { return (corner >> axis & 1) != 0 ? 1.0 : -1.0; };
    const Point depth = depth_of(position(element.shape, end(0), end(1), end(2)));
    for (int a = 0; a < 3; ++a) axes |= depth[a] > 0 ? 1 << a : 0;
  }
  return axes;
}

Point Pml::damping_at(const Point& x) const {
  Point damping = depth_of(x);
  for (int a = 0; a < 3; ++a) {
    if (damping[a] == 0) continue;
    const double across = thickness[2 * a + (x[a] > inner.high[a] ? 1 : 0)];
    damping[a] = codelets::ShortReal(largest_damping(speed, across) * cubed(damping[a]));
  }
  return damping;
}

PmlLosses Pml::losses_at(const Point& x, const Medium& medium, double edge) const {
  const Point depth = depth_of(x);
  const double deepest = std::max({depth.x, depth.y, depth.z});
  const double rate = medium.vs() / edge;
  // Soft strata guide waves into the sides, not into the bottom.
  const double of_soft_rock =
      friction_of_soft_rock * softness_of(medium.vs()) * rate * (cubed(depth.x) + cubed(depth.y));
  return {friction * dot(damping_at(x), Point{1, 1, 1}) + of_soft_rock,
          largest_loss * deepest * cubed(deepest), corner_of_loss * rate};
}

double Pml::softness_of(double vs) const {
  constexpr double softest = 0.25, hardest = 0.35;  // of the fastest shear wave
  return vs < hardest * shear_speed
             ? std::min(1.0, (hardest - vs / shear_speed) / (hardest - softest))
             : 0;
}

Point Pml::lags() const {
  Point lag{};
  for (int side = 0; side < 6; ++side) {
    if (thickness[side] == 0) continue;
    const double own = real_stretch / largest_damping(speed, thickness[side]);
    lag[side / 2] = lag[side / 2] > 0 ? std::min(lag[side / 2], own) : own;
  }
  return lag;
}

double Pml::shift() const { return frequency_shift * 2 * std::numbers::pi * frequency; }

/// The directions lie on a spiral that covers half a sphere evenly.
double backwardness_of(const Medium& medium, PmlAxes axes) {
  constexpr int directions = 400;
  if (!medium.anisotropy) return 0;
  const Stiffness stiffness = medium.stiffness();
  double largest = 0;
  for (int i = 0; i < directions; ++i) {
    const double z = (i + 0.5) / directions;
    const double turn = 2 * std::numbers::pi * std::numbers::phi * i;
    const double across = std::sqrt(1 - z * z);
    const Eigen::Matrix3d shares =
        shares_of_axes(stiffness, {across * std::cos(turn), across * std::sin(turn), z});
    for (int a = 0; a < 3; ++a) {
      if ((axes >> a & 1) != 0) largest = std::max(largest, -shares.col(a).minCoeff());
    }
  }
  return largest > 1e-9 ? largest : 0;
}

}  // namespace starsem::waves
