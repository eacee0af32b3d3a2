#pragma once

#include "codelets/auxiliary/field_operations.hpp"
#include "codelets/auxiliary/noise.hpp"
#include "codelets/auxiliary/receivers.hpp"
#include "codelets/auxiliary/sources.hpp"
#include "codelets/auxiliary/surfaces.hpp"
#include "codelets/builtin.hpp"

namespace starsem::codelets {

/// These operations take too little of a run to need more than their reference variants.
template <class Target>
void add_auxiliary_variants(Registry& registry) {
  add_reference<AddSourcesReference, Target>(registry);
  add_reference<RecordReference<UpdateSolid>, Target>(registry);
  add_reference<RecordReference<UpdateFluid>, Target>(registry);
  add_reference<CoupleFluidReference, Target>(registry);
  add_reference<CoupleSolidReference, Target>(registry);
  add_reference<AddOceanReference, Target>(registry);
  add_reference<RecordNoiseReference, Target>(registry);
  add_reference<AddNoiseReference, Target>(registry);
  add_reference<CopyReference, Target>(registry);
  add_reference<InnerProductsReference, Target>(registry);
  add_reference<RecombineReference, Target>(registry);
}

}  // namespace starsem::codelets
