// The form of ForceViscoelastic whose memory variables are displacements.
#pragma once

#include "codelets/elements/force.hpp"
#include "codelets/waves/force/memory_variables.hpp"

namespace starsem::codelets {

/// Where an element has one Q, the strain of the felt displacement ũ is the felt strain. So
///   σ = κ θ(u) I + 2μ d(ũ).
template <class Real>
struct ForceShearLoss : ForceViscoelastic<Real> {};

template <class Real>
struct Law<ForceShearLoss<Real>> : SolidLaw<Real> {
  using Operation = ForceViscoelastic<Real>;
  static constexpr bool has_direct_term = false, filters = true;

  template <class Point, class T>
  STARSEM_INLINE static Vec3<T> filtered(const Operation& op, const Point& at, const Vec3<T>& u) {
    return memory::Stepper<Real, Real, Point, T, Vec3<T>>(op, at).paired(u);
  }

  /// J θ.
  template <class T>
  STARSEM_INLINE static T digest(const Metric<T>& m, const Frame<T>& du) {
    return scaled_slope(m, du, 0, 0) + scaled_slope(m, du, 1, 1) + scaled_slope(m, du, 2, 2);
  }

  template <class Point, class T>
  STARSEM_INLINE static Forcing<Vec3<T>> forcing(const Operation& op, const Point& at,
                                                 const Metric<T>& m, const Frame<T>& du_felt,
                                                 const T& scaled_dilatation, Real weight) {
    const T per_jacobian = quotient(1.0F, m.jacobian);
    const Pair<T> moduli = at.material(op.moduli, 0, 1);
    const Sym3<T> e = scaled_engineering_strain(m, du_felt);
    if (!op.saved_strain.empty()) {
      SplitStrain<T> felt = split_strain<Real>(m, du_felt);
      felt.plane[0].first = per_jacobian * scaled_dilatation;
      STARSEM_UNROLL
      for (int p = 0; p < strain_planes; ++p)
        at.store(op.saved_strain, p, strain_planes, felt.plane[p]);
    }
    const T scale = weight * per_jacobian;
    const T mu = scale * moduli.second;
    const T two_mu = 2 * mu;
    const T pressure = scale * moduli.first * scaled_dilatation - Real(1.0 / 3) * two_mu * trace(e);
    return {flux_of(m, Sym3<T>{pressure + two_mu * e.xx, pressure + two_mu * e.yy,
                               pressure + two_mu * e.zz, mu * e.yz, mu * e.xz, mu * e.xy}),
            Vec3<T>{}};
  }

  template <class Visit>
  STARSEM_INLINE static void for_each_array(const Operation& op, const Visit& visit) {
    visit(op.moduli, 1, true);
    visit(op.loss, 1, true);
    for_each_memory_array(op, visit);
  }
};

template <class Real>
struct OtherForm<ForceViscoelastic<Real>> {
  using Type = ForceShearLoss<Real>;
  static bool holds(const ForceViscoelastic<Real>& op) { return op.packed.holds_displacements; }
};

}  // namespace starsem::codelets
