// A mesh as a file lists it.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "mesh/geometry/element.hpp"

namespace starsem::mesh {

using VertexId = std::int32_t;

inline constexpr std::size_t max_listed_elements = 50'000'000;

/// Such as "mesh.msh: element 7 at (1, 2, 3)".
std::string describe_element(const std::string& origin, GlobalId label, const Element& element);

struct Listing {
  struct Cell {
    GlobalId label;  ///< its number in the file
    std::array<VertexId, 8> corners;
    std::int32_t curve = -1;  ///< its place in `curves`, if it has one
  };

  struct Quad {
    GlobalId label;
    std::array<VertexId, 4> corners;  ///< in any order
  };

  struct Surface {
    std::string origin;  ///< for messages
    std::vector<Quad> quads;
  };

  std::string origin;  ///< of the cells
  std::vector<Point> vertices;
  std::vector<Cell> cells;
  std::vector<Curve> curves;
  std::map<std::string, std::vector<std::int32_t>> regions;  ///< places in `cells`
  std::map<std::string, Surface> surfaces;

  /// `nodes` are the 8 or 27 vertices, and `places` says where each is in a Curve.
  void add_cell(GlobalId label, std::span<const VertexId> nodes, const std::array<int, 27>& places);

  Corners corners(std::size_t cell) const;
  /// With no boundaries.
  Element element(std::size_t cell) const;
  std::string describe(std::size_t cell) const {
    return describe_element(origin, cells[cell].label, element(cell));
  }

  /// Orders the cells along a curve that fills space, so that neighbours lie close together in
  /// memory and in files.
  void sort_cells();
};

}  // namespace starsem::mesh
