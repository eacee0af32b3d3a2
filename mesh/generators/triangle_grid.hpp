// Closed grids of acute triangles, which are generated on demand.
#pragma once

#include <memory>
#include <vector>

#include "mesh/geometry/element.hpp"

namespace starsem::mesh {

/// Anticlockwise, seen from above.
using Triangle = std::array<Point, 3>;

/// Cells with close numbers are close together. A vertex is known by its position, which has the
/// same bits in every cell that touches it.
class TriangleGrid {
 public:
  virtual ~TriangleGrid() = default;

  virtual GlobalId cell_count() const = 0;
  virtual Triangle triangle(GlobalId cell) const = 0;
  virtual std::vector<GlobalId> cells_around(const Point& vertex) const = 0;
  /// A bound on the eigenvalues of −∇², times the square of the mean length of an edge.
  virtual double spectral_bound() const = 0;

  /// The periodic image of x that is nearest to the anchor. The geometry below takes such points.
  virtual Point near(const Point& x, const Point& anchor) const = 0;
  virtual Point up(const Point& x) const = 0;
  /// The point that lies a share of the way from a to b.
  virtual Point along(const Point& a, const Point& b, double share) const = 0;
  virtual double distance(const Point& a, const Point& b) const = 0;
  virtual double area(const Triangle& t) const = 0;
  virtual Point circumcentre(const Triangle& t) const = 0;
};

/// The periodic rhombus of n × m smaller ones, each of two equilateral triangles. Its sides run
/// along (1, 0, 0) and (½, √3/2, 0). Both counts are 3 or more.
std::shared_ptr<const TriangleGrid> triangle_plane(GlobalId n, GlobalId m, double edge_length);

/// An icosahedron whose edges are bisected, and projected onto the sphere, so many times.
std::shared_ptr<const TriangleGrid> triangle_sphere(int bisections, double radius);

}  // namespace starsem::mesh
