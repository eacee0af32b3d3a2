#pragma once

#include "codelets/elements/force.hpp"
#include "starsem/operations/force_curved_fluid.hpp"

namespace starsem::codelets {

/// Turns k∇χ into k∇χ + ψ, by the trapezoidal rule. With Y and Z the x + iy of the two and ε = ΩΔt,
///   Z = (kept − iεY)/(1 + iε),  and then  kept ← Z − iε (Z + Y).
template <class Real, class T>
STARSEM_INLINE void add_coriolis(Vec3<T>& s, Pair<T>& kept, Real spin) {
  const Real norm = 1 / (1 + spin * spin);
  const Pair<T> top{kept.first + spin * s.y, kept.second - spin * s.x};
  const Pair<T> psi{norm * (top.first + spin * top.second), norm * (top.second - spin * top.first)};
  s = {s.x + psi.first, s.y + psi.second, s.z};
  kept = {psi.first + spin * s.y, psi.second - spin * s.x};
}

template <class Real>
struct Law<ForceCurvedFluid<Real>> : FluidLaw<Real> {
  static constexpr bool has_direct_term = false;

  template <class Point, class T>
  STARSEM_INLINE static Forcing<T> forcing(const ForceCurvedFluid<Real>& op, const Point& at,
                                           const Metric<T>& m, const Directions<T>& d,
                                           const T& /*potential*/, Real weight) {
    Vec3<T> s = (at.load(op.stiffness) / m.jacobian) * scaled_gradient(m, d.xi, d.eta, d.zeta);
    if (!op.coriolis.empty()) {
      Pair<T> kept = at.load(op.coriolis, 0, 1);
      add_coriolis(s, kept, op.spin);
      at.store(op.coriolis, 0, 1, kept);
    }
    s = weight * s;
    return {{dot(s, m.cofactor.xi), dot(s, m.cofactor.eta), dot(s, m.cofactor.zeta)}, T{}};
  }

  template <class Visit>
  STARSEM_INLINE static void for_each_array(const ForceCurvedFluid<Real>& op, const Visit& visit) {
    visit(op.stiffness, 1, false);
    visit(op.coriolis, 1, false);
  }
};

}  // namespace starsem::codelets
