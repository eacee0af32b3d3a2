#pragma once

#include <cmath>

#include "codelets/common/element_point.hpp"
#include "codelets/common/strain.hpp"
#include "starsem/operations/force_elastic.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// weight · J σ ∇ξ_α for each direction α, with σ = (κ − 2μ/3) tr ε I + 2μ ε.
template <class T, class Real>
STARSEM_INLINE Frame<T> elastic_flux(const Metric<T>& m, const Frame<T>& du,
                                     const Moduli<T>& moduli, Real weight) {
  const Sym3<T> e = scaled_strain(m, du);
  const T scale = weight / m.jacobian;
  const T two_mu = 2 * scale * moduli.mu;
  const T pressure = (scale * moduli.kappa - Real(1.0 / 3) * two_mu) * trace(e);
  const Sym3<T> stress{pressure + two_mu * e.xx,
                       pressure + two_mu * e.yy,
                       pressure + two_mu * e.zz,
                       two_mu * e.yz,
                       two_mu * e.xz,
                       two_mu * e.xy};
  return {stress * m.cofactor.xi, stress * m.cofactor.eta, stress * m.cofactor.zeta};
}

/// The cofactors over √J. As a Metric with a Jacobian of 1, they give the same flux.
template <class T>
Frame<T> unit_cofactors(const Metric<T>& m) {
  const T scale = 1 / std::sqrt(m.jacobian);
  return {scale * m.cofactor.xi, scale * m.cofactor.eta, scale * m.cofactor.zeta};
}

/// −Δt W σ ∇ξ_α at one point of a run of elements.
template <class Real>
STARSEM_INLINE Frame<Real> flux_at(const ForceElastic<Real>& op, std::size_t index) {
  const ElementPoint<Real> point(op.elements, index);
  return elastic_flux(point.geometry(), point.derivatives(op.displacement), op.moduli[index],
                      -op.dt * point.weight());
}

/// F = −Σ_α D_αᵀ (W σ ∇ξ_α), one point at a time.
struct ForceElasticReference {
  template <class Target, class Real>
  static void run(const ForceElastic<Real>& op, const Launch& launch) {
    Target::for_each(launch, op.moduli.size, [op] STARSEM_HOST_DEVICE(std::size_t index) {
      const ElementPoint<Real> point(op.elements, index);
      point.spread(flux_at(op, index), [&](LocalId node, const Vec3<Real>& term) {
        Target::accumulate(op.impulse[node].sum, term);
      });
    });
  }
};

}  // namespace starsem::codelets
