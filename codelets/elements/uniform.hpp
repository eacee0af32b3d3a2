// The elements for which a force has a cheaper way.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "codelets/elements/force.hpp"

namespace starsem::codelets {

/// Compares the material at an element's points with that at its first, bit by bit.
struct UniformityCheck {
  PointInRun first;
  bool& is_uniform;

  template <class Item>
  STARSEM_INLINE void compare(const Item& a, const Item& b) const {
    const auto* x = reinterpret_cast<const unsigned char*>(&a);
    const auto* y = reinterpret_cast<const unsigned char*>(&b);
    unsigned differs = 0;
    for (std::size_t i = 0; i < sizeof a; ++i) differs |= x[i] ^ y[i];
    is_uniform = is_uniform && differs == 0;
  }

  /// For Law::for_each_array().
  template <class Item>
  STARSEM_INLINE void operator()(View<Item> array, int planes, bool is_material) const {
    for (int plane = 0; plane < planes && is_material && !array.empty(); ++plane) {
      const Item* items = &array[first.index(plane, planes)];
      for (int point = 1; point < first.points && is_uniform; ++point)
        compare(items[0], items[point]);
    }
  }
};

/// Whether an element has one material throughout.
template <class Operation>
bool is_uniform(const Operation& op, std::size_t element) {
  using Own = Law<Operation>;
  bool result = true;
  const UniformityCheck check{{element, 0, op.elements.basis.points_per_element()}, result};
  if constexpr (InPlanes<Operation>) {
    Own::for_each_array(op, check);
  } else {
    for (PointInRun at = check.first; at.point < at.points && result; ++at.point)
      check.compare(Own::material(op, check.first), Own::material(op, at));
  }
  return result;
}

/// Whether an element is a parallelepiped, but for rounding.
template <class Real>
bool is_affine(const Hexahedron<Real>& h) {
  const auto largest = [](const Vec3<Real>& v) {
    return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
  };
  const Real twist =
      largest(h.xi_eta) + largest(h.xi_zeta) + largest(h.eta_zeta) + largest(h.xi_eta_zeta);
  return twist <= std::numeric_limits<Real>::epsilon() *
                      std::min({largest(h.xi), largest(h.eta), largest(h.zeta)});
}

}  // namespace starsem::codelets
