#include "mesh/blocks/triangle_block.hpp"

#include <bit>
#include <numeric>
#include <set>
#include <unordered_map>

#include "mesh/geometry/scramble.hpp"

namespace starsem::mesh {
namespace {

constexpr LocalId missing = TriangleBlock::missing;
constexpr std::array<LocalId, 6> no_neighbours{missing, missing, missing,
                                               missing, missing, missing};

void append(std::array<LocalId, 6>& row, LocalId item) { *std::ranges::find(row, missing) = item; }

class TriangleBlockBuilder {
 public:
  TriangleBlockBuilder(const TriangleGrid& grid, int id, int blocks)
      : grid_(grid), blocks_(blocks) {
    block_.id = id;
    const auto first_of = [&](int b) { return (grid.cell_count() * b + blocks - 1) / blocks; };
    block_.first_cell = first_of(id);
    block_.own_cells = first_of(id + 1) - first_of(id);
    for (GlobalId cell = first_of(id); cell < first_of(id + 1); ++cell) add_cell(cell);
    add_ring();
  }

  TriangleBlock build(bool shuffles) {
    for (const LocalId cell : in_order_) {
      for (const LocalId vertex : block_.cell_vertex[cell]) {
        if (is_inner(vertex)) append(block_.vertex_cell[vertex], cell);
      }
    }
    block_.cell_edge.assign(ids_.size(), {missing, missing, missing});
    for (LocalId cell = 0; cell < std::ssize(ids_); ++cell) {
      for (int side = 0; side < 3; ++side) add_edge(cell, side);
      if (cell < static_cast<LocalId>(block_.own_cells)) block_.own_edges = block_.edge_cell.size();
    }
    for (const LocalId cell : in_order_) {
      for (const LocalId edge : block_.cell_edge[cell]) {
        if (edge != missing && block_.edge_cell[edge][0] == cell) enter_edge(edge);
      }
    }
    for (std::size_t edge = 0; shuffles && edge < block_.edge_cell.size(); ++edge) {
      auto& [c0, c1] = block_.edge_cell[edge];
      const std::uint64_t draw = scramble(scramble(ids_[c0]) + ids_[c1]);
      if ((draw & 16) != 0) std::swap(c0, c1);
      if ((draw & 32) != 0) std::swap(block_.edge_vertex[edge][0], block_.edge_vertex[edge][1]);
    }
    return std::move(block_);
  }

 private:
  using Bits = std::array<std::uint64_t, 3>;
  struct Hash {
    std::size_t operator()(const Bits& b) const {
      return scramble(b[0] + scramble(b[1] + scramble(b[2])));
    }
  };

  bool is_inner(LocalId vertex) const { return vertex < std::ssize(block_.vertex_cell); }
  int block_of(LocalId cell) const {
    return static_cast<int>(ids_[cell] * blocks_ / grid_.cell_count());
  }

  void add_cell(GlobalId id) {
    ids_.push_back(id);
    std::array<LocalId, 3>& corners = block_.cell_vertex.emplace_back();
    const Triangle triangle = grid_.triangle(id);
    for (int c = 0; c < 3; ++c) {
      const auto [entry, is_new] =
          vertex_at_.try_emplace(std::bit_cast<Bits>(triangle[c]), block_.vertices.size());
      if (is_new) block_.vertices.push_back(triangle[c]);
      corners[c] = entry->second;
    }
  }

  /// The cells of other blocks that touch this one.
  void add_ring() {
    std::vector<int> uses(block_.vertices.size());
    for (const auto& corners : block_.cell_vertex) {
      for (const LocalId vertex : corners) ++uses[vertex];
    }
    block_.vertex_cell.assign(uses.size(), no_neighbours);
    block_.vertex_edge = block_.vertex_cell;
    std::set<GlobalId> ring;
    for (std::size_t vertex = 0; vertex < uses.size(); ++vertex) {
      if (uses[vertex] == 6) continue;
      for (const GlobalId cell : grid_.cells_around(block_.vertices[vertex])) {
        if (cell < ids_.front() || cell > ids_.back()) ring.insert(cell);
      }
    }
    for (const GlobalId cell : ring) add_cell(cell);
    in_order_.resize(ids_.size());
    std::iota(in_order_.begin(), in_order_.end(), 0);
    const auto ring_start = in_order_.end() - std::ssize(ring);
    std::rotate(in_order_.begin(), ring_start,
                ring_start + std::distance(ring.begin(), ring.lower_bound(block_.first_cell)));
  }

  /// If it touches an inner vertex, and this is its lower cell.
  void add_edge(LocalId cell, int side) {
    const LocalId from = block_.cell_vertex[cell][side];
    const LocalId to = block_.cell_vertex[cell][(side + 1) % 3];
    if (!is_inner(std::min(from, to))) return;
    for (const LocalId other : block_.vertex_cell[std::min(from, to)]) {
      for (int s = 0; s < 3 && other != missing && ids_[other] > ids_[cell]; ++s) {
        if (block_.cell_vertex[other][s] != to || block_.cell_vertex[other][(s + 1) % 3] != from)
          continue;
        block_.cell_edge[cell][side] = block_.cell_edge[other][s] =
            static_cast<LocalId>(block_.edge_cell.size());
        block_.edge_cell.push_back({cell, other});
        block_.edge_vertex.push_back({from, to});
      }
    }
  }

  /// In its vertices' rows, and in the loans. All blocks enter their edges in the same order.
  void enter_edge(LocalId edge) {
    const int owner = block_of(block_.edge_cell[edge][0]);
    if (owner != block_.id)
      block_.borrowed[owner].push_back(edge - static_cast<LocalId>(block_.own_edges));
    for (const LocalId vertex : block_.edge_vertex[edge]) {
      if (!is_inner(vertex)) continue;
      append(block_.vertex_edge[vertex], edge);
      for (const LocalId cell : block_.vertex_cell[vertex]) {
        if (owner != block_.id || cell < static_cast<LocalId>(block_.own_cells)) continue;
        std::vector<LocalId>& lent = block_.lent[block_of(cell)];
        if (lent.empty() || lent.back() != edge) lent.push_back(edge);
      }
    }
  }

  const TriangleGrid& grid_;
  int blocks_;
  TriangleBlock block_;
  std::vector<GlobalId> ids_;      ///< of the cells
  std::vector<LocalId> in_order_;  ///< the cells, by those
  std::unordered_map<Bits, LocalId, Hash> vertex_at_;
};

}  // namespace

TriangleBlock make_triangle_block(const TriangleGrid& grid, int id, int blocks, bool shuffles) {
  return TriangleBlockBuilder(grid, id, blocks).build(shuffles);
}

TriangleGeometry::TriangleGeometry(const TriangleGrid& grid, const TriangleBlock& block) {
  std::vector<Point> centres;
  for (const auto& [a, b, c] : block.cell_vertex) {
    const Point& x = block.vertices[a];
    corners.push_back({x, grid.near(block.vertices[b], x), grid.near(block.vertices[c], x)});
    centres.push_back(grid.circumcentre(corners.back()));
    cell_areas.push_back(grid.area(corners.back()));
  }
  const auto centres_near = [&](std::size_t edge, const Point& x) {
    const auto [c0, c1] = block.edge_cell[edge];
    return std::array{grid.near(centres[c0], x), grid.near(centres[c1], x)};
  };

  for (std::size_t edge = 0; edge < block.edge_cell.size(); ++edge) {
    const Point& from = block.vertices[block.edge_vertex[edge][0]];
    const Point to = grid.near(block.vertices[block.edge_vertex[edge][1]], from);
    const auto [c0, c1] = centres_near(edge, from);
    const Point right = cross(to - from, grid.up(from));
    const double orientation = dot(right, c1 - c0) > 0 ? 1 : -1;
    edges.push_back({{from, to},
                     (orientation / length(right)) * right,
                     grid.distance(from, to),
                     grid.distance(c0, c1),
                     orientation});
  }

  for (LocalId cell = 0; cell < std::ssize(block.cell_edge); ++cell) {
    for (const LocalId edge : block.cell_edge[cell]) {
      const double sign = edge != missing && block.edge_cell[edge][0] == cell ? 1 : -1;
      div_factors.push_back(edge == missing ? 0 : sign * edges[edge].length / cell_areas[cell]);
    }
  }

  for (LocalId vertex = 0; vertex < std::ssize(block.vertex_edge); ++vertex) {
    double& area = vertex_areas.emplace_back();
    for (const LocalId edge : block.vertex_edge[vertex]) {
      if (edge == missing) continue;
      const auto [c0, c1] = centres_near(edge, block.vertices[vertex]);
      area += grid.area({block.vertices[vertex], c0, c1});
    }
    for (const LocalId edge : block.vertex_edge[vertex]) {
      const double sign = edge != missing && block.edge_vertex[edge][1] == vertex ? 1 : -1;
      rot_factors.push_back(
          edge == missing ? 0 : sign * edges[edge].orientation * edges[edge].dual_length / area);
    }
  }
}

}  // namespace starsem::mesh
