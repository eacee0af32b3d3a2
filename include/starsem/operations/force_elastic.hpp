#pragma once

#include "starsem/fields.hpp"
#include "starsem/operations/update_plain.hpp"

namespace starsem {

/// The internal force of an isotropic solid: impulse −= Δt K u, summed over a run of elements.
template <class Real>
struct ForceElastic {
  static constexpr const char* name = "force_elastic";

  Elements<Real> elements;
  View<const Moduli<Real>> moduli;      ///< per point
  View<const Vec3<Real>> displacement;  ///< per node of the block
  View<Impulse<Real>> impulse;          ///< per node of the block
  Real dt;
  Advance<Real, Vec3<Real>> advance{};
};

}  // namespace starsem
