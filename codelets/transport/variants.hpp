#pragma once

#include "codelets/registry/builtin.hpp"
#include "codelets/transport/conjugate_gradients.hpp"
#include "codelets/transport/formula.hpp"

namespace starsem::codelets::transport {

template <class Target>
void add_references(Registry& registry) {
  constexpr bool adds_in_order = Target::device == Device::cpu;
  add_reference<AdvectionReference, Target>(registry, adds_in_order);
  add_reference<DivergenceReference, Target>(registry, adds_in_order);
  add_reference<CombineReference, Target>(registry);
  add_reference<CourantRateReference, Target>(registry);
  add_reference<CgStartReference, Target>(registry);
  add_reference<CgProductsReference, Target>(registry);
  add_reference<CgScalarsReference, Target>(registry);
  add_reference<CgUpdateReference, Target>(registry);
}

}  // namespace starsem::codelets::transport
