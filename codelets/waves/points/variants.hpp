#pragma once

#include "codelets/registry/builtin.hpp"
#include "codelets/shared/fields/field_operations.hpp"
#include "codelets/waves/boundaries/contact.hpp"
#include "codelets/waves/boundaries/ocean.hpp"
#include "codelets/waves/points/noise.hpp"
#include "codelets/waves/points/receivers.hpp"
#include "codelets/waves/points/sources.hpp"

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
