// What a perfectly matched layer does at nodes. These come after assembly, and every copy of a node
// does the same. S is s_x s_y s_z.
#pragma once

#include "codelets/waves/boundaries/contact.hpp"
#include "codelets/waves/pml/factor.hpp"
#include "codelets/waves/pml/short_real.hpp"

namespace starsem::codelets {

/// At one node. Any d is matched, as long as the elements have the same, so few bits will do.
struct alignas(4) PmlDamping {
  ShortReal of_axis[3];    ///< d
  ShortReal friction;      ///< γ
  ShortReal loss, corner;  ///< η and ω_c

  STARSEM_INLINE bool is_in_layer() const { return of_axis[0] + of_axis[1] + of_axis[2] > 0; }
};

/// Changes the impulse so that the coming update solves  S M (a + γv) = (1 + η iω/(ω_c + iω)) F.
/// Its arrays have the last of the tracked nodes, and its `Value` is that of u or χ.
template <class Real, class Value>
struct PmlInertia {
  static constexpr bool is_solid = components_of<Value> == 3;
  static constexpr const char* name = is_solid ? "pml_solid_nodes" : "pml_fluid_nodes";

  Convolution<Real> convolution;
  View<const PmlDamping> damping;
  View<Value> memory[3];  ///< for each axis
  View<Value> slow_part;  ///< of the impulse, below ω_c; a fluid has no η, and needs none
  View<std::conditional_t<is_solid, Impulse<Real>, Real>> impulse;
  View<const Real> inverse_mass;  ///< of a fluid
  View<const Value> velocity;
  Real dt;

  /// `of_axes` and `slow` are the node's memory variables, which the caller fetches and stores.
  STARSEM_INLINE void change(std::size_t node, const PmlDamping& rates, Value& sum, Real mobility,
                             Value* const (&of_axes)[3], [[maybe_unused]] Value* slow) const {
    if (mobility == 0) return;
    STARSEM_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (const Real d = rates.of_axis[a]; d > 0)
        StretchFactor<Real>(convolution, a, d).divide(sum, *of_axes[a]);
    }
    if constexpr (is_solid) {
      const Real half_step = rates.corner * dt / 2;
      const Value fast = (1 / (1 + half_step)) * (sum - *slow);
      *slow += (2 * half_step) * fast;
      sum += Real{rates.loss} * fast;
    }
    if (const Real drag = rates.friction * dt; drag > 0)
      sum = (1 / (1 + drag / 2)) * (sum - (drag / mobility) * velocity[node]);
  }
};

template <class Target, class Real, class Value>
void reference(const PmlInertia<Real, Value>& op, const Launch& launch) {
  Target::for_each(launch, op.damping.size, [op] STARSEM_HOST_DEVICE(std::size_t node) {
    const PmlDamping rates = op.damping[node];
    if (!rates.is_in_layer()) return;
    Value* const memory[]{&op.memory[0][node], &op.memory[1][node], &op.memory[2][node]};
    auto impulse = op.impulse[node];
    if constexpr (PmlInertia<Real, Value>::is_solid) {
      op.change(node, rates, impulse.sum, impulse.inverse_mass, memory, &op.slow_part[node]);
    } else {
      op.change(node, rates, impulse, op.inverse_mass[node], memory, nullptr);
    }
    op.impulse[node] = impulse;
  });
}

/// Within the layer, component j of an interface's area is multiplied by S/s_j.
template <class Real>
struct StretchedAreas {
  Convolution<Real> convolution;
  View<const Contact<Real>> contacts;
  View<const PmlDamping> damping;  ///< at the fluid's nodes from `first_node` on
  LocalId first_node;
  View<Directions<Vec3<Real>>> memory;  ///< for each contact, axis and component

  /// What that adds to a signal of contact i, which is in proportion to those components.
  STARSEM_INLINE Vec3<Real> excess(std::size_t i, const Vec3<Real>& signal) const {
    const PmlDamping rates = damping[contacts[i].fluid - first_node];
    Vec3<Real> stretched = signal;
    STARSEM_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (rates.of_axis[a] == 0) continue;
      const StretchFactor<Real> s(convolution, a, Real{rates.of_axis[a]});
      Vec3<Real>& own = a == 0 ? memory[i].xi : a == 1 ? memory[i].eta : memory[i].zeta;
      s.multiply(stretched[(a + 1) % 3], own[(a + 1) % 3]);
      s.multiply(stretched[(a + 2) % 3], own[(a + 2) % 3]);
    }
    return stretched - signal;
  }
};

/// The layer's part of CoupleFluid.
template <class Real>
struct PmlCoupleFluid {
  static constexpr const char* name = "pml_couple_fluid";

  StretchedAreas<Real> areas;
  View<const Vec3<Real>> displacement;
  View<Real> impulse;
  Real dt;
};

template <class Target, class Real>
void reference(const PmlCoupleFluid<Real>& op, const Launch& launch) {
  Target::for_each(launch, op.areas.contacts.size, [op] STARSEM_HOST_DEVICE(std::size_t i) {
    const Contact<Real> contact = op.areas.contacts[i];
    op.impulse[contact.fluid] +=
        op.dt * dot(op.areas.excess(i, op.displacement[contact.solid]), contact.area);
  });
}

/// The layer's part of CoupleSolid.
template <class Real>
struct PmlCoupleSolid {
  static constexpr const char* name = "pml_couple_solid";

  StretchedAreas<Real> areas;
  UpdateFluid<Real> fluid;
  View<Impulse<Real>> impulse;
};

template <class Target, class Real>
void reference(const PmlCoupleSolid<Real>& op, const Launch& launch) {
  Target::for_each(launch, op.areas.contacts.size, [op] STARSEM_HOST_DEVICE(std::size_t i) {
    const Contact<Real> contact = op.areas.contacts[i];
    op.impulse[contact.solid].sum +=
        op.areas.excess(i, -motion_of(op.fluid, contact.fluid).rate_change * contact.area);
  });
}

}  // namespace starsem::codelets
