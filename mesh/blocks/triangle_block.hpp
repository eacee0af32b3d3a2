// One block of a grid of triangles, with the tables and the geometry that ICON's operators use.
#pragma once

#include "mesh/blocks/exchange_plans.hpp"
#include "mesh/generators/triangle_grid.hpp"

namespace starsem::mesh {

/// A block owns a run of cells, and each edge of which it owns the lower cell. It also holds all
/// cells and edges around its cells' vertices. What it owns comes first, in the order of the grid.
struct TriangleBlock : Loans {
  static constexpr LocalId missing = -1;

  GlobalId first_cell = 0;
  std::size_t own_cells = 0, own_edges = 0;

  std::vector<std::array<LocalId, 3>> cell_vertex, cell_edge;
  std::vector<std::array<LocalId, 2>> edge_vertex, edge_cell;
  /// Only for the vertices of its own cells, which come first.
  std::vector<std::array<LocalId, 6>> vertex_edge, vertex_cell;
  std::vector<Point> vertices;
};

/// With `shuffles`, the edges' vertices and cells are put in a random order, the same in all
/// blocks.
TriangleBlock make_triangle_block(const TriangleGrid& grid, int id, int blocks,
                                  bool shuffles = false);

struct EdgeGeometry {
  std::array<Point, 2> ends;
  Point normal;  ///< from the edge's first cell to its second
  double length, dual_length;
  double orientation;  ///< τ: 1 if up × normal points from the first vertex to the second, or −1
};

struct TriangleGeometry {
  TriangleGeometry(const TriangleGrid& grid, const TriangleBlock& block);

  std::vector<Triangle> corners;
  std::vector<EdgeGeometry> edges;
  std::vector<double> cell_areas, vertex_areas;
  /// ±l/A for each entry of cell_edge, and ±d/A for each of vertex_edge.
  std::vector<double> div_factors, rot_factors;
};

}  // namespace starsem::mesh
