#pragma once

#include "codelets/waves/force/viscoelastic.hpp"
#include "starsem/operations/force_curved_solid.hpp"

namespace starsem::codelets {

template <class Real, class Point, class T>
STARSEM_INLINE void add_gravity(Forcing<Vec3<T>>& forcing, View<const Pair<Real>> gravity,
                                const Point& at, const Metric<T>& m, const Frame<T>& du,
                                const Vec3<T>& u, Real weight) {
  const Pair<T> across = at.load(gravity, 0, gravity_planes);
  const Pair<T> along = at.load(gravity, 1, gravity_planes);
  const Pair<T> hessian = at.load(gravity, 2, gravity_planes);
  const Vec3<T> up{across.first, across.second, along.first};
  const Vec3<T> half_weight = (weight / 2 * along.second) * up;
  const T rise = dot(half_weight, u);
  const auto flux = [&](const Vec3<T>& cofactor) {
    return dot(u, cofactor) * half_weight - rise * cofactor;
  };
  const Frame<T>& c = m.cofactor;
  forcing.flux = {forcing.flux.xi + flux(c.xi), forcing.flux.eta + flux(c.eta),
                  forcing.flux.zeta + flux(c.zeta)};
  forcing.direct =
      (weight * m.jacobian) * (hessian.first * u + (hessian.second * dot(up, u)) * up) +
      scaled_gradient(m, dot(half_weight, du.xi), dot(half_weight, du.eta),
                      dot(half_weight, du.zeta)) -
      (dot(c.xi, du.xi) + dot(c.eta, du.eta) + dot(c.zeta, du.zeta)) * half_weight;
}

template <class Real, class Stored>
struct Law<ForceCurvedSolid<Real, Stored>> : SolidLaw<Real> {
  static constexpr bool has_direct_term = true;

  template <class Point, class T>
  STARSEM_INLINE static Forcing<Vec3<T>> forcing(const ForceCurvedSolid<Real, Stored>& op,
                                                 const Point& at, const Metric<T>& m,
                                                 const Frame<T>& du, const Vec3<T>& u,
                                                 Real weight) {
    Forcing<Vec3<T>> forcing{
        flux_of(m, viscoelastic_stress(op, at, split_strain<Real>(m, du), weight)), {}};
    if (!op.gravity.empty()) add_gravity(forcing, op.gravity, at, m, du, u, weight);
    return forcing;
  }

  template <class Visit>
  STARSEM_INLINE static void for_each_array(const ForceCurvedSolid<Real, Stored>& op,
                                            const Visit& visit) {
    Law<ForceViscoelastic<Real, Stored>>::for_each_array(op, visit);
    visit(op.gravity, gravity_planes, false);
  }
};

}  // namespace starsem::codelets
