// Finds the elements whose node numbers differ by a constant, as most do in a structured mesh.
#pragma once

#include "starsem/fields.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// An element's nodes are those of element `model`, plus `shift`. The few models' stay in a cache.
struct alignas(8) NodePattern {
  LocalId model, shift;
};

/// The data are a NodePattern for each element, whose model is the first one like it.
Prepared find_node_patterns(const Elements<float>& elements);

}  // namespace starsem::codelets
