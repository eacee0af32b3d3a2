#pragma once

#include "codelets/elements/force.hpp"
#include "codelets/elements/strain.hpp"
#include "starsem/operations/force_elastic.hpp"

namespace starsem::codelets {

/// weight · J σ ∇ξ_α for each direction α, with σ = (κ − 2μ/3) tr ε I + 2μ ε.
template <class T, class Real>
STARSEM_INLINE Frame<T> elastic_flux(const Metric<T>& m, const Frame<T>& du,
                                     const Moduli<T>& moduli, Real weight) {
  const Sym3<T> e = scaled_engineering_strain(m, du);
  const T scale = quotient(weight, m.jacobian);
  const T mu = scale * moduli.mu;
  const T two_mu = 2 * mu;
  const T pressure = (scale * moduli.kappa - Real(1.0 / 3) * two_mu) * trace(e);
  const Sym3<T> stress{pressure + two_mu * e.xx,
                       pressure + two_mu * e.yy,
                       pressure + two_mu * e.zz,
                       mu * e.yz,
                       mu * e.xz,
                       mu * e.xy};
  return flux_of(m, stress);
}

template <class Real>
struct Law<ForceElastic<Real>> : SolidLaw<Real> {
  template <class T>
  using Material = Moduli<T>;

  STARSEM_INLINE static Moduli<Real> material(const ForceElastic<Real>& op, const PointInRun& at) {
    return read_once(op.moduli[at.index()]);
  }
  template <class T>
  STARSEM_INLINE static Frame<T> flux(const Moduli<T>& moduli, const Metric<T>& m,
                                      const Frame<T>& du, Real weight) {
    return elastic_flux(m, du, moduli, weight);
  }
};

}  // namespace starsem::codelets
