#pragma once

#include "starsem/variant.hpp"

namespace starsem::codelets {

/// Every variant that is compiled in.
inline Registry& builtin_variants() {
  static Registry registry;
  return registry;
}

/// A constant of this type, beside a variant's code, enters it among the built-in ones. Those share
/// their formulas, so all of them take packed arrays.
struct Registration {
  explicit Registration(void (*add)(Registry&)) noexcept {
    Registry own;
    add(own);
    for (Variant variant : own.variants()) {
      variant.takes_packed = true;
      builtin_variants().add(std::move(variant));
    }
  }
};

}  // namespace starsem::codelets
