#include "mesh/generators/listed_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "mesh/geometry/quality.hpp"
#include "mesh/host/parallel.hpp"
#include "mesh/partition/graph_partition.hpp"
#include "starsem/error.hpp"

namespace starsem::mesh {
namespace {

constexpr int most_at_a_vertex = 1000;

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
  for_each_in_parallel(listing.cells.size(), [&](std::size_t cell) {
    std::array corners = listing.cells[cell].corners;
    std::ranges::sort(corners);
    const double scaled = quality_of(listing.element(cell)).scaled_jacobian;
    if (scaled > 0 && std::ranges::adjacent_find(corners) == corners.end()) return;
    throw InputError(
        fmt::format("{} is inverted, twisted or collapsed (its scaled Jacobian falls to {:.3g}); "
                    "check the order of its nodes, or mesh that place again",
                    listing.describe(cell), scaled));
  });
}

}  // namespace

ListedMesh::ListedMesh(Listing listing) : listing_(std::move(listing)) {
  require_sound_cells(listing_);
  listing_.sort_cells();
  bounds_ = Bounds::of(listing_.vertices);
  index_vertices();
  join_faces();
  group_faces();
  set_conditions(std::vector<int>(surfaces_.all.size() + 1));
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
  across_.resize(listing_.cells.size());
  for_each_in_parallel(across_.size(), [&](std::size_t place) {
    const auto cell = static_cast<std::int32_t>(place);
    std::array<std::int32_t, 6>& across = across_[cell];
    across.fill(-1);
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
  });
}

void ListedMesh::group_faces() {
  for (const auto& [name, listed] : listing_.surfaces) {
    const int index = static_cast<int>(surfaces_.all.size());
    Surfaces::Surface surface{name, listed.origin, listed.quads.empty()};
    std::map<int, int> group_after;
    for (const Listing::Quad& quad : listed.quads) {
      const auto place = [&] {
        const Point& x = listing_.vertices[quad.corners[0]];
        return fmt::format("{}: the face of element {} with a corner at ({:.9g}, {:.9g}, {:.9g})",
                           surface.origin, quad.label, x.x, x.y, x.z);
      };
      std::int32_t* across = nullptr;
      for_each_holder(quad.corners, [&](const Holder& holder) {
        across = &across_[holder.cell][std::ranges::find(entity_of_face, holder.entity) -
                                       entity_of_face.begin()];
        return false;
      });
      if (across == nullptr || *across >= 0) {
        if (!surface.fault.empty()) continue;
        surface.fault = across == nullptr
                            ? place() + " is no face of any hexahedron; write the mesh again"
                            : place() + " is inside the mesh, so '" + name +
                                  "' cannot take a boundary condition";
        continue;
      }
      const int earlier = -1 - *across;
      if (surfaces_.groups[earlier].surface == index) continue;
      const auto [group, is_new] =
          group_after.try_emplace(earlier, static_cast<int>(surfaces_.groups.size()));
      if (is_new) surfaces_.groups.push_back({earlier, index, place()});
      *across = -1 - group->second;
    }
    surfaces_.all.push_back(std::move(surface));
  }
}

std::vector<std::int32_t> ListedMesh::touching(GlobalId id) const {
  std::vector<std::int32_t> others;
  for (const VertexId vertex : listing_.cells[id].corners) {
    others.insert(others.end(), cells_at_vertex_.begin() + first_at_vertex_[vertex],
                  cells_at_vertex_.begin() + first_at_vertex_[vertex + 1]);
  }
  std::erase(others, id);
  std::ranges::sort(others);
  others.erase(std::unique(others.begin(), others.end()), others.end());
  return others;
}

std::vector<std::string> ListedMesh::region_names() const {
  std::vector<std::string> names;
  names.reserve(listing_.regions.size());
  for (const auto& [name, members] : listing_.regions) names.push_back(name);
  return names;
}

std::vector<GlobalId> ListedMesh::members_of(const std::string& region, IdRange among) const {
  std::vector<GlobalId> ids;
  std::ranges::copy_if(listing_.regions.at(region), std::back_inserter(ids),
                       [&](GlobalId id) { return among.holds(id); });
  return ids;
}

Element ListedMesh::element(GlobalId id) const {
  Element element = listing_.element(id);
  for (int face = 0; face < 6; ++face)
    element.boundary[face] = boundary_of(group_of_face(id, face));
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
  if (block_of.empty())
    block_of = partition_graph(across_, values_in(costs(), {0, element_count()}), blocks);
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
