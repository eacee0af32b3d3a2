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

/// That at which a wave has five points per wavelength along an edge.
inline double resolved_frequency(double speed, int degree, double edge) {
  return speed * degree / (4 * edge);
}

}  // namespace starsem::mesh
