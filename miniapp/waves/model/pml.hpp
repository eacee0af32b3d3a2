#pragma once

#include <algorithm>

#include "miniapp/waves/model/medium.hpp"
#include "starsem/operations/force_pml.hpp"

namespace starsem::waves {

/// Bit a is set if an element's axis a (x, y or z) is stretched.
using PmlAxes = std::uint8_t;

/// The terms that are not matched, but keep a layer stable. See codelets::PmlInertia.
struct PmlLosses {
  double friction, loss, corner;
};

/// A perfectly matched layer: the part of a mesh that lies outside a box. docs/pml.md has its
/// equations.
struct Pml {
  /// That box. It has no end at the sides without a layer.
  mesh::Bounds inner{{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
  std::array<double, 6> thickness{};  ///< in the order of mesh::box_faces, and 0 without a layer
  double speed = 0;                   ///< of the fastest wave that it must absorb
  double shear_speed = 0;             ///< the largest within it
  double frequency = 0;               ///< about which the waves have their energy
  double friction = 0;                ///< γ over d, beside what soft rock gets

  /// η at the back. No force of any frequency grows by a larger share than this.
  static constexpr double largest_loss = 0.05;
  /// Friction takes half its rate off a wave's growth; the rest is a margin.
  static constexpr double friction_for_backwardness = 3;
  /// About the largest backwardness of the waves that a plate guides.
  static constexpr double backwardness_of_plates = 0.04;

  /// Puts a layer within one side of a mesh that has these bounds.
  void line(int side, double its_thickness, const mesh::Bounds& bounds);
  bool exists() const { return std::ranges::max(thickness) > 0; }

  /// For each axis, from 0 where the layer begins to 1 at its back.
  Point depth_of(const Point& x) const;
  PmlAxes axes_of(const mesh::Element& element) const;

  /// d of each axis, in 1/s, rounded as the nodes hold it.
  Point damping_at(const Point& x) const;
  /// At a node at x, of an element with that longest edge.
  PmlLosses losses_at(const Point& x, const Medium& medium, double edge) const;
  /// From 0 for rock that needs no friction to 1 for that which needs most.
  double softness_of(double vs) const;
  /// α, in 1/s.
  double shift() const;
  /// τ of each axis, in s.
  Point lags() const;

  template <class Real>
  Convolution<Real> convolution(double dt) const {
    const double half_step = shift() * dt / 2;
    return {static_cast<Real>(dt / 2 / (1 + half_step)),
            static_cast<Real>((1 - half_step) / (1 + half_step)), cast<Real>(lags())};
  }
};

/// A layer amplifies the waves whose energy goes out of it while their crests go in. This is the
/// largest −k_a v_a/ω of a medium's plane waves, with v their group velocity and a one of the
/// `axes`: their rate of growth over d. It is 0 if the medium is isotropic.
double backwardness_of(const Medium& medium, PmlAxes axes);

}  // namespace starsem::waves
