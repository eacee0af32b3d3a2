#include "mesh/mesh.hpp"

namespace starsem::mesh {

Hexahedron<double> hexahedron_through(const Corners& corners) {
  // Along each axis in turn, a pair of values becomes its mean and its slope.
  Corners c = corners;
  for (const int axis_bit : {1, 2, 4}) {
    for (int low = 0; low < 8; ++low) {
      if ((low & axis_bit) != 0) continue;
      const Point a = c[low];
      const Point b = c[low + axis_bit];
      c[low] = 0.5 * (a + b);
      c[low + axis_bit] = 0.5 * (b - a);
    }
  }
  return {c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]};
}

}  // namespace starsem::mesh
