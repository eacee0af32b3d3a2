#pragma once

#include <cstddef>

#include "starsem/portable.hpp"

namespace starsem::codelets {

/// Lets one operation serve the arrays of a solid and of a fluid, as plain reals.
struct NodalLayout {
  int components;  ///< of the unknown
  int stride;      ///< reals per node in the impulse

  STARSEM_INLINE std::size_t in_field(std::size_t node, int c) const {
    return node * components + c;
  }
  STARSEM_INLINE std::size_t in_impulse(std::size_t node, int c) const { return node * stride + c; }
};

}  // namespace starsem::codelets
