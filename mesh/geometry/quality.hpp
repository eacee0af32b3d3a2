#pragma once

#include "mesh/geometry/mesh.hpp"

namespace starsem::mesh {

struct Quality {
  double shortest_edge, longest_edge;
  /// The least, over the element, of J divided by the three edge lengths: 1 for a brick, and not
  /// positive for an inverted element.
  double scaled_jacobian;
};

Quality quality_of(const Element& element);

}  // namespace starsem::mesh
