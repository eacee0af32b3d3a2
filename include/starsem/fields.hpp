// The layout of the mesh and the fields, which is the same on every device.
#pragma once

#include <cstdint>

#include "starsem/basis.hpp"
#include "starsem/hexahedron.hpp"
#include "starsem/storage.hpp"
#include "starsem/view.hpp"

namespace starsem {

/// A number within one block of the mesh.
using LocalId = std::int32_t;

/// The ten numbers of a Metric, in their order, take so many planes (see storage.hpp).
inline constexpr int metric_planes = 5;

/// A run of elements of one block.
template <class Real>
struct Elements {
  Basis<Real> basis;
  View<const LocalId> node_of_point;  ///< element by element, ξ fastest
  View<const Hexahedron<Real>> shape;
  /// In `metric_planes`, in place of the shapes, if the elements are curved; see VariantInfo.
  View<const Pair<Real>> curved{};

  STARSEM_INLINE std::size_t size() const { return shape.size; }
};

/// The bulk and shear moduli at one point of an element.
template <class T>
struct alignas(2 * sizeof(T)) Moduli {
  T kappa, mu;
};

/// The sum of Δt·F at a node. With the inverse mass it fills one aligned word of four lanes, which
/// a GPU adds to with a single atomic instruction. No operation changes the inverse mass,
/// which is 0 at a node that is held fixed.
template <class Real>
struct alignas(4 * sizeof(Real)) Impulse {
  Vec3<Real> sum;
  Real inverse_mass;
};

}  // namespace starsem
