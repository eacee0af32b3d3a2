// The update of the plain nodes, which keep their momentum P, where it is apart from that of the
// tracked ones: under `stormer3`, with snapshots, or when a force does most of it.
#pragma once

#include "starsem/fields.hpp"

namespace starsem {

/// Tile t has the nodes from t times this number on.
inline constexpr int tile_nodes = 64;

/// The momenta of the plain nodes in the steps before step n. They are empty under `newmark`.
template <class Value>
struct PastMomenta {
  View<const Value> previous, oldest;  ///< Pⁿ⁻¹ and Pⁿ⁻²
};

/// u += Δt v at plain nodes. A Value is a solid's vector, or a fluid's scalar. It writes only the
/// arrays that are not empty, and so moves no node if `value` is.
template <class Real, class Value>
struct UpdatePlain {
  static constexpr bool is_solid = !std::is_same_v<Value, Real>;
  static constexpr const char* name = is_solid ? "update_plain_solid" : "update_plain_fluid";

  View<const std::conditional_t<is_solid, Impulse<Real>, Real>> impulse;  ///< Pⁿ
  View<const Real> inverse_mass;  ///< of a fluid; a solid's lies within the impulse
  PastMomenta<Value> past;
  Real dt;
  View<Value> value{};               ///< u or χ
  View<Value> saved_momentum{};      ///< takes Pⁿ
  View<Value> saved_value{};         ///< takes u of step n
  View<Value> saved_velocity{};      ///< takes v of step n + ½
  View<Value> saved_acceleration{};  ///< has v of step n − ½, and takes Δv/Δt
  /// Unless this is empty, it takes only the nodes of these tiles. The last may be cut short.
  View<const LocalId> tiles{};

  STARSEM_INLINE const Value& momentum_at(std::size_t node) const {
    if constexpr (is_solid) {
      return impulse[node].sum;
    } else {
      return impulse[node];
    }
  }
  STARSEM_INLINE Real inverse_mass_at(std::size_t node) const {
    if constexpr (is_solid) {
      return impulse[node].inverse_mass;
    } else {
      return inverse_mass[node];
    }
  }
};

/// Asks a force to update some whole tiles, each once it has added all its terms there. Only its
/// own elements touch those tiles. A variant without VariantInfo::advances is never asked.
template <class Real, class Value>
struct Advance {
  View<const LocalId> group_of_tile{};  ///< it takes those of its `group`
  LocalId group = 0;
  UpdatePlain<Real, Value> update{};  ///< whose impulse and value are the force's own

  STARSEM_INLINE bool empty() const { return group_of_tile.empty(); }
  STARSEM_INLINE bool takes(std::size_t tile) const {
    return tile < group_of_tile.size && group_of_tile[tile] == group;
  }
};

}  // namespace starsem
