#pragma once

#include "mesh/partition/curve_partition.hpp"

namespace starsem::mesh {

/// The central cube's half side, over the radius of the first sphere around it.
inline constexpr double cube_share = 0.45;

/// Layers of elements, of one thickness, up to a sphere.
struct Shell {
  double top;
  int layers;
  int cost = 1;  ///< of each element
};

/// A cubed sphere about the origin, generated on demand: a central cube of side³ elements, and six
/// chunks of side² in each layer. The cube belongs to the first shell, whose layers take it
/// smoothly to a sphere. The elements' shapes are exact, and the surface is boundary 0.
class GlobeMesh : public Mesh, Curvature {
 public:
  GlobeMesh(GlobalId side, const std::vector<Shell>& shells);

  double radius() const { return levels_.back().of_sphere; }
  int shell_of(GlobalId id) const;

  GlobalId element_count() const override;
  Bounds bounds() const override;
  bool is_curved() const override { return true; }
  Element element(GlobalId id) const override;
  Topology topology(GlobalId id) const override;
  std::vector<GlobalId> elements_in_line_with(std::span<const Point> points) const override;
  std::vector<GlobalId> elements_of(int block, int blocks) const override;
  std::vector<Ghost> ghosts_of(int block, int blocks) const override;

 private:
  /// Grid 0 is the cube. The chunks face +x, +y, +z, −x, −y and −z, and their third index is up.
  struct Cell {
    int grid;
    GridIndex index;
  };

  /// A vertex, edge, face or cell, in half elements: a place in the cube, and for one on its
  /// surface how far out from there.
  struct Site {
    GridIndex place;
    GlobalId height;
  };

  /// A surface between layers: x = q (of_cube + of_sphere/|q|), for q on the surface of [−1, 1]³.
  struct Level {
    double of_cube, of_sphere;
  };

  Point position(GlobalId id, const Point& r) const override;
  Frame<double> tangents(GlobalId id, const Point& r) const override;

  Cell cell_of(GlobalId id) const;
  GlobalId id_of(const Cell& cell) const;
  Site site_of(const Cell& cell, const GridIndex& offset) const;
  std::vector<Cell> cells_at(const Site& vertex) const;
  /// The q of a point of a cell.
  Point direction(const Cell& cell, const Point& r) const;
  Level level_at(const Cell& cell, double zeta) const;

  GlobalId side_;
  std::vector<Level> levels_;
  std::vector<int> shell_of_layer_;
  CurvePartition partition_;
};

/// The unit vectors east, north and up, at a latitude and a longitude in degrees. z points to the
/// north pole, and x to the meridian of 0.
Frame<double> compass(double latitude, double longitude);
/// The latitude and the longitude of a point.
std::array<double, 2> degrees_of(const Point& x);
Frame<double> compass_at(const Point& x);

}  // namespace starsem::mesh
