#pragma once

#include "starsem/variant.hpp"

namespace starsem::codelets {

/// Every variant that is compiled in.
inline Registry& builtin_variants() {
  static Registry registry;
  return registry;
}

/// A constant of this type, beside a variant's code, enters it among the built-in ones.
struct Registration {
  explicit Registration(void (*add)(Registry&)) noexcept { add(builtin_variants()); }
};

/// Adds `Reference::run`, a template on the device and the real type, in both precisions.
template <class Reference, class Target>
void add_reference(Registry& registry, bool deterministic = true) {
  const VariantInfo info{.name = "reference",
                         .device = Target::device,
                         .deterministic = deterministic,
                         .takes_curved = true};
  registry.add(info, &Reference::template run<Target, float>);
  registry.add(info, &Reference::template run<Target, double>);
}

}  // namespace starsem::codelets
