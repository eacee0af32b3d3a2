#pragma once

#include "codelets/auxiliary/field_operations.hpp"
#include "codelets/auxiliary/point_operations.hpp"
#include "codelets/builtin.hpp"

namespace starsem::codelets {

/// These operations take too little of a run to need more than their reference variants.
template <class Target>
void add_auxiliary_variants(Registry& registry) {
  add_reference<AddSourcesReference, Target>(registry);
  add_reference<RecordReference, Target>(registry);
  add_reference<CopyReference, Target>(registry);
  add_reference<InnerProductsReference, Target>(registry);
  add_reference<RecombineReference, Target>(registry);
}

}  // namespace starsem::codelets
