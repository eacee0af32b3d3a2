#pragma once

#include "starsem/fields.hpp"

namespace starsem {

/// Names one item of one part.
struct alignas(8) Term {
  LocalId part, item;
};

/// Sets each sum to the total of its terms, added in the order listed. Every copy of a shared
/// node lists them in the same order, so the copies agree to the bit. A sum of one term is a copy
/// of its bits, whatever they hold.
template <class Real>
struct Assemble {
  static constexpr const char* name = "assemble";

  int components;   ///< reals to add per item
  int part_stride;  ///< reals from one item of a part to the next
  int sum_stride;   ///< reals from one sum to the next; those past `components` are kept
  View<const View<const Real>> parts;  ///< the list itself is in host memory
  View<const LocalId> first_term;      ///< of each sum, which has one or more; then their count
  View<const Term> terms;              ///< within a sum, in ascending order of part
  View<Real> sums;

  STARSEM_INLINE std::size_t size() const { return first_term.size - 1; }
};

}  // namespace starsem
