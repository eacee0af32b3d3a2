// The part of K that makes some elements stiff: elastic, isotropic, and with no state. It is
// nowhere softer than their own law.
#pragma once

#include "miniapp/waves/domain/domain.hpp"
#include "starsem/operations/force_acoustic.hpp"
#include "starsem/operations/force_curved_fluid.hpp"
#include "starsem/operations/force_elastic.hpp"

namespace starsem::waves {

/// Of elements that have one matter, and are all straight or all curved.
template <class Real>
struct Springs {
  /// Takes the domain's model as it now is. Each point has a node of its own.
  Springs(const Domain& domain, std::size_t block, std::span<const LocalId> of_elements);

  Elements<Real> elements() const {
    return {basis, view_of(node_of_point), view_of(shape), view_of(metrics)};
  }

  Basis<Real> basis;
  Matter matter;
  bool is_curved;
  mesh::RawVector<LocalId> node_of_point;
  mesh::RawVector<Hexahedron<Real>> shape;
  mesh::RawVector<Pair<Real>> metrics;
  mesh::RawVector<Real> stiffness;  ///< as the force has it
  mesh::RawVector<Real> mass;       ///< of each point
};

/// Calls use(force), with the operation that does impulse −= factor K value, on plain reals.
template <class Real, class Use>
void with_spring_force(Matter matter, const Elements<Real>& elements, View<const Real> stiffness,
                       View<const Real> value, View<Real> impulse, Real factor, const Use& use) {
  if (matter == Matter::solid) {
    use(ForceElastic<Real>{elements, stiffness.template as<const Moduli<Real>>(),
                           value.template as<const Vec3<Real>>(),
                           impulse.template as<Impulse<Real>>(), factor});
  } else if (elements.curved.empty()) {
    use(ForceAcoustic<Real>{elements, stiffness, value, impulse, factor});
  } else {
    use(ForceCurvedFluid<Real>{elements, stiffness, {}, 0, value, impulse, factor});
  }
}

}  // namespace starsem::waves
