#pragma once

#include "codelets/elements/force.hpp"
#include "codelets/elements/quotient.hpp"
#include "starsem/operations/force_acoustic.hpp"

namespace starsem::codelets {

/// weight · J ∇ξ_α · ∇χ/ρ for each direction α.
template <class T, class Real>
STARSEM_INLINE Directions<T> acoustic_flux(const Metric<T>& m, const Directions<T>& d,
                                           const T& inverse_density, Real weight) {
  const T factor = quotient(weight * inverse_density, m.jacobian);
  const Vec3<T> s = scaled_gradient(m, d.xi, d.eta, d.zeta);
  return {factor * dot(s, m.cofactor.xi), factor * dot(s, m.cofactor.eta),
          factor * dot(s, m.cofactor.zeta)};
}

template <class Real>
struct Law<ForceAcoustic<Real>> : FluidLaw<Real> {
  template <class T>
  using Material = T;  ///< 1/ρ

  STARSEM_INLINE static Real material(const ForceAcoustic<Real>& op, const PointInRun& at) {
    return read_once(op.inverse_density[at.index()]);
  }
  template <class T>
  STARSEM_INLINE static Directions<T> flux(const T& inverse_density, const Metric<T>& m,
                                           const Directions<T>& d, Real weight) {
    return acoustic_flux(m, d, inverse_density, weight);
  }
};

}  // namespace starsem::codelets
