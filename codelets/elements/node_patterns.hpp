// Finds what is regular in the node numbers of elements, as nearly all is in a structured mesh.
#pragma once

#include "starsem/fields.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// An element's nodes are those of element `model`, plus `shift`. The few models' stay in a cache.
struct alignas(16) NodePattern {
  LocalId model, shift;
  /// Two successive elements meet if the first's face ξ = 1 is the second's ξ = −1, point by point.
  bool meets_previous = false, meets_next = false;
};

/// The data are a NodePattern for each element, whose model is the first one like it.
/// The first note counts the pairs that meet.
Prepared find_node_patterns(const Elements<float>& elements);

}  // namespace starsem::codelets
