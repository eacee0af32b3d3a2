#include "mesh/generators/listed_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "mesh/geometry/quality.hpp"
#include "mesh/partition/graph_partition.hpp"
#include "starsem/error.hpp"

namespace starsem::mesh {
namespace {

constexpr int most_at_a_vertex = 1000;
constexpr std::array<int, 6> entity_of_face{12, 14, 10, 16, 4, 22};

/// A bit for each corner of an entity.
constexpr unsigned corners_of(int entity) {
  unsigned mask = 0;
  for (int corner = 0; corner < 8; ++corner) {
    bool is_on = true;
    for (int axis = 0, rest = entity; axis < 3; ++axis, rest /= 3)
      is_on = is_on && rest % 3 != 2 - 2 * (corner >> axis & 1);
    mask |= (is_on ? 1U : 0U) << corner;
  }
  return mask;
}

constexpr std::array<int, 256> entity_of_corners = [] {
  std::array<int, 256> table{};
  table.fill(-1);
  for (int entity = 0; entity < 27; ++entity) table[corners_of(entity)] = entity;
  return table;
}();

struct Vertices {
  Vertices(const Listing::Cell& cell, int entity) {
    static constexpr auto masks = [] {
      std::array<unsigned, 27> all{};
      for (int e = 0; e < 27; ++e) all[e] = corners_of(e);
      return all;
    }();
    for (unsigned mask = masks[entity]; mask != 0; mask &= mask - 1)
      ids[count++] = cell.corners[std::countr_zero(mask)];
  }

  std::span<const VertexId> all() const { return {ids.data(), count}; }

  std::array<VertexId, 8> ids{};
  std::size_t count = 0;
};

void require_sound_cells(const Listing& listing) {
  if (listing.cells.empty()) throw InputError(listing.origin + ": has no hexahedra");
  for (std::size_t cell = 0; cell < listing.cells.size(); ++cell) {
    std::array corners = listing.cells[cell].corners;
    std::ranges::sort(corners);
    const double scaled = quality_of(listing.element(cell)).scaled_jacobian;
    if (scaled > 0 && std::ranges::adjacent_find(corners) == corners.end()) continue;
    throw InputError(
        fmt::format("{} is inverted, twisted or collapsed (its scaled Jacobian falls to {:.3g}); "
                    "check the order of its nodes, or mesh that place again",
                    listing.describe(cell), scaled));
  }
}

}  // namespace

std::vector<std::string> ListedMesh::boundary_names(const Listing& listing) {
  std::vector<std::string> names;
  names.reserve(listing.surfaces.size() + 1);
  for (const auto& [name, surface] : listing.surfaces) names.push_back(name);
  names.emplace_back(unnamed);
  return names;
}

ListedMesh::ListedMesh(Listing listing, const std::vector<int>& conditions)
    : listing_(std::move(listing)) {
  require_sound_cells(listing_);
  listing_.sort_cells();
  bounds_ = Bounds::of(listing_.vertices);
  index_vertices();
  join_faces();
  name_faces(conditions);
}

void ListedMesh::index_vertices() {
  first_at_vertex_.resize(listing_.vertices.size() + 1);
  for (std::size_t cell = 0; cell < listing_.cells.size(); ++cell) {
    for (const VertexId vertex : listing_.cells[cell].corners) {
      if (++first_at_vertex_[vertex + 1] <= most_at_a_vertex) continue;
      throw InputError(
          fmt::format("{} has a corner where more than {} elements meet, which is the limit",
                      listing_.describe(cell), most_at_a_vertex));
    }
  }
  std::partial_sum(first_at_vertex_.begin(), first_at_vertex_.end(), first_at_vertex_.begin());
  std::vector<std::int32_t> next = first_at_vertex_;
  cells_at_vertex_.resize(8 * listing_.cells.size());
  for (std::int32_t cell = 0; cell < element_count(); ++cell) {
    for (const VertexId vertex : listing_.cells[cell].corners)
      cells_at_vertex_[next[vertex]++] = cell;
  }
}

template <class Visit>
void ListedMesh::for_each_holder(std::span<const VertexId> vertices, const Visit& visit) const {
  for (std::int32_t i = first_at_vertex_[vertices[0]]; i < first_at_vertex_[vertices[0] + 1]; ++i) {
    const std::array<VertexId, 8>& corners = listing_.cells[cells_at_vertex_[i]].corners;
    unsigned mask = 0;
    for (const VertexId vertex : vertices) {
      for (int corner = 0; corner < 8; ++corner)
        mask |= (corners[corner] == vertex ? 1U : 0U) << corner;
    }
    if (std::popcount(mask) != std::ssize(vertices) || entity_of_corners[mask] < 0) continue;
    if (!visit(Holder{cells_at_vertex_[i], entity_of_corners[mask]})) return;
  }
}

void ListedMesh::join_faces() {
  const std::int32_t outside = -1 - static_cast<std::int32_t>(listing_.surfaces.size());
  across_.resize(listing_.cells.size());
  for (std::int32_t cell = 0; cell < element_count(); ++cell) {
    std::array<std::int32_t, 6>& across = across_[cell];
    across.fill(outside);
    for (int face = 0; face < 6; ++face) {
      for_each_holder(
          Vertices(listing_.cells[cell], entity_of_face[face]).all(), [&](const Holder& other) {
            if (other.cell == cell) return true;
            if (across[face] >= 0 || std::ranges::count(across, other.cell) > 1) {
              throw InputError(
                  fmt::format("{} overlaps element {}; remove one, or mesh that place again",
                              listing_.describe(cell), listing_.cells[other.cell].label));
            }
            across[face] = other.cell;
            return true;
          });
    }
  }
}

void ListedMesh::name_faces(const std::vector<int>& conditions) {
  const int rest = static_cast<int>(listing_.surfaces.size());
  int boundary = 0;
  for (const auto& [name, surface] : listing_.surfaces) {
    for (const Listing::Quad& quad : surface.quads) {
      const auto refuse = [&, &own = surface](std::string_view reason) {
        const Point& x = listing_.vertices[quad.corners[0]];
        throw InputError(
            fmt::format("{}: the face of element {} with a corner at ({:.9g}, {:.9g}, {:.9g}) {}",
                        own.origin, quad.label, x.x, x.y, x.z, reason));
      };
      std::int32_t* across = nullptr;
      for_each_holder(quad.corners, [&](const Holder& holder) {
        across = &across_[holder.cell][std::ranges::find(entity_of_face, holder.entity) -
                                       entity_of_face.begin()];
        return false;
      });
      if (conditions[boundary] == 0) {
        if (across != nullptr && *across == -1 - rest) *across = -1 - boundary;
        continue;
      }
      if (across == nullptr) refuse("is no face of any hexahedron; write the mesh again");
      if (*across >= 0)
        refuse("is inside the mesh, so '" + name + "' cannot take a boundary condition");
      const int before = -1 - *across;
      if (before != rest && conditions[before] != 0 && conditions[before] != conditions[boundary]) {
        refuse("is in '" + name + "', and in a surface with another condition; choose one");
      }
      *across = -1 - boundary;
    }
    ++boundary;
  }
}

Element ListedMesh::element(GlobalId id) const {
  Element element = listing_.element(id);
  for (int face = 0; face < 6; ++face)
    element.boundary[face] = std::max(-1 - across_[id][face], no_boundary);
  return element;
}

/// An entity is numbered after the lowest element that has it.
Topology ListedMesh::topology(GlobalId id) const {
  const Listing::Cell& cell = listing_.cells[id];
  Topology topology{};
  for (int entity = 0; entity < 27; ++entity) {
    topology.entities[entity] = 27 * id + entity;
    if (entity == 13) continue;
    for_each_holder(Vertices(cell, entity).all(), [&](const Holder& first) {
      topology.entities[entity] = GlobalId{27} * first.cell + first.entity;
      return false;
    });
  }
  for (int corner = 0; corner < 8; ++corner) {
    topology.labels[corner] = std::ranges::count_if(
        cell.corners, [&](VertexId other) { return other < cell.corners[corner]; });
  }
  return topology;
}

std::vector<GlobalId> ListedMesh::elements_in_line_with(std::span<const Point> /*points*/) const {
  std::vector<GlobalId> ids(element_count());
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

const std::vector<std::int32_t>& ListedMesh::partition(int blocks) const {
  std::vector<std::int32_t>& block_of = partitions_[blocks];
  if (block_of.empty()) block_of = partition_graph(across_, costs_, blocks);
  return block_of;
}

std::vector<GlobalId> ListedMesh::elements_of(int block, int blocks) const {
  const std::vector<std::int32_t>& block_of = partition(blocks);
  std::vector<GlobalId> ids;
  for (GlobalId id = 0; id < element_count(); ++id) {
    if (block_of[id] == block) ids.push_back(id);
  }
  return ids;
}

std::vector<Ghost> ListedMesh::ghosts_of(int block, int blocks) const {
  const std::vector<std::int32_t>& block_of = partition(blocks);
  std::vector<bool> is_found(listing_.cells.size());
  std::vector<Ghost> ghosts;
  for (const GlobalId id : elements_of(block, blocks)) {
    for (const VertexId vertex : listing_.cells[id].corners) {
      for (std::int32_t i = first_at_vertex_[vertex]; i < first_at_vertex_[vertex + 1]; ++i) {
        const std::int32_t other = cells_at_vertex_[i];
        if (block_of[other] == block || is_found[other]) continue;
        is_found[other] = true;
        ghosts.push_back({other, block_of[other]});
      }
    }
  }
  return ghosts;
}

}  // namespace starsem::mesh
