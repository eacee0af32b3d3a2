#pragma once

#include "mesh/blocks/halo_plan.hpp"
#include "mesh/blocks/locate.hpp"
#include "miniapp/runtime/fields/field_set.hpp"
#include "miniapp/waves/model/problem.hpp"

namespace starsem::waves {

using runtime::Extent;
using runtime::Field;
using runtime::FieldSet;
using runtime::Role;
using runtime::Task;

/// A matter's nodes are numbered in these sets, and then come the shared ones. All but the plain
/// ones need their force at each step, so they are tracked (see UpdateSolid).
namespace node_set {
enum Index : std::uint8_t { plain, tracked, damped, count };
}  // namespace node_set

/// Consecutive elements of one block and one rheology, all of its rim or all of its core, and
/// all curved or all straight, and all stretched along the same axes.
struct Group {
  const Rheology* rheology;
  std::size_t index;  ///< among the domain's
  std::size_t block, first, size;
  bool is_rim;
  bool is_curved = false;  ///< see Region::counts_as_curved()
  PmlAxes pml_axes = 0;

  Matter matter() const { return rheology->matter; }
  bool is_in_pml() const { return pml_axes != 0; }
};

/// A rank that has GPUs and more elements than this makes their constants a group at a time, with
/// at most so many in a group, and keeps no copy on the host.
inline constexpr std::size_t elements_on_host = 1 << 18;

/// An isotropic model at the points of this rank's elements, block after block.
struct PointModel {
  std::vector<double> density, vp, vs;
};

/// The fewest and the most blocks that a mesh can have on so many ranks.
std::array<mesh::GlobalId, 2> block_limits(const Region& region, int ranks);

/// This rank's blocks of a region's mesh. It outlives shots and models.
struct Domain {
  Domain(const runtime::Engine& where, Region what);
  /// A sketch: one block with the sizes that so many elements would have, and no contents. What is
  /// declared over it tells how much memory the real ones need.
  Domain(const runtime::Engine& where, Region what, double elements);
  Domain(const Domain&) = delete;
  Domain& operator=(const Domain&) = delete;

  /// Whether some element of the whole mesh is of that matter, or has a rheology with that trait.
  bool has(Matter matter) const;
  bool has(bool Rheology::* trait) const;
  bool has_both_matters() const { return has(Matter::solid) && has(Matter::fluid); }
  bool stores_halves() const { return engine.storage == Storage::fp16; }
  /// The variants for an operation. All ranks ask for the same ones in the same order, since a
  /// choice may be tuned; none is chosen for an operation that is not needed. They serve every
  /// group.
  template <class Operation>
  runtime::Codelet<Operation> codelet(bool is_needed = true) const {
    return {engine.selection,
            std::span(engine.workers).first(is_needed ? engine.workers.size() : 0), region.degree,
            region.has_curved()};
  }

  const mesh::Element& element_at(const mesh::Location& location) const {
    return blocks[location.block].elements[location.element];
  }
  const Group& group_of(std::size_t block, std::size_t element) const;
  Matter matter_of(std::size_t block, std::size_t element) const {
    return waves::matter_of(blocks[block].kinds[element]);
  }
  Matter matter_at(const mesh::Location& at) const { return matter_of(at.block, at.element); }
  /// Whether an element of that matter, in any block, has one of a block's nodes.
  bool touches(std::size_t block, std::size_t node, Matter matter) const {
    return (blocks[block].families_at_node[node] >> static_cast<int>(matter) & 1) != 0;
  }
  /// An element's nodes, as its matter numbers them.
  std::vector<LocalId> nodes_of(std::size_t block, std::size_t element) const;
  /// How many of a block's nodes are in that set or after it.
  std::size_t nodes_from(node_set::Index set, Matter matter, std::size_t block) const;

  /// At one of an element's points, which lies at x.
  Medium medium(std::size_t block, std::size_t element, int point, const Point& x) const;
  Medium medium_at(const mesh::Location& location) const;
  /// The medium at each of an element's points, and the volume that the point stands for.
  void sample(const Group& group, std::size_t element, std::span<Medium> media,
              std::span<double> volumes) const;
  /// The place of an element's first point in a PointModel.
  std::size_t first_point(std::size_t block, std::size_t element) const {
    return (elements_before[block] + element) * basis.points_per_element();
  }

  /// So many items for a block or a group, which no checkpoint holds.
  Extent list(std::size_t block, std::size_t size) const;
  Extent list(const Group& group, std::size_t size) const;
  Extent at_nodes(Matter matter, std::size_t block) const;
  /// So many items for those of a block's nodes that are in the PML. item(node) is the place of a
  /// node's, or else negative.
  Extent at_pml_nodes(std::size_t block, std::size_t size,
                      const std::function<std::int64_t(LocalId)>& item) const;
  /// An item for each point; or so many planes of them, as storage.hpp lays those out.
  Extent at_points(const Group& group) const;
  Extent at_points(std::size_t block, std::span<const LocalId> elements) const;
  Extent in_planes(const Group& group, std::size_t planes) const;

  const runtime::Engine& engine;
  Region region;
  Basis<double> basis;
  mesh::Dealing dealing;
  bool drops_host_copies =
      engine.uses(Device::gpu) &&
      static_cast<std::size_t>(region.mesh->element_count() / dealing.ranks) > elements_on_host;
  std::vector<mesh::Block> blocks;
  std::vector<std::size_t> elements_before{0};  ///< each block, and then the end
  /// Of each block, those with a face on a boundary.
  std::vector<std::vector<std::size_t>> outer_elements;
  std::vector<Group> groups;
  /// An empty group of each kind and geometry that the whole mesh has.
  std::vector<Group> sorts;
  std::vector<const Rheology*> rheologies;  ///< in the whole mesh
  /// A block holds a node in each matter that touches it, even if only in another block.
  PerMatter<std::vector<mesh::NodeSubset>> nodes;
  PerMatter<std::vector<std::vector<LocalId>>> tile_groups;  ///< group_of_tiles() of each block
  PerMatter<mesh::HaloPlan> halo_plans;
  /// Unless it is empty, this takes the place of the region's density and speeds.
  PointModel model;
  /// Of the points and of the elements. They come with it, so that no model computes them again.
  std::vector<double> point_volumes, longest_edges;
};

/// Those of a block that both matters touch, in ascending order.
std::vector<LocalId> contact_nodes(const Domain& domain, std::size_t b);

inline constexpr LocalId no_group = -1;

/// For each whole tile of plain nodes, the index of the one group whose elements touch it, in
/// either matter; or else `no_group`.
std::vector<LocalId> group_of_tiles(const Domain& domain, std::size_t b, Matter matter);

/// One of an element's points on a face.
struct FacePoint {
  std::size_t element;
  int face, point;
  LocalId node;  ///< as the element's matter numbers it
  Point position;
  Point area;  ///< W_s n
};

/// The points of a block's elements of one matter, on the outer faces for whose boundary
/// `is_chosen`.
mesh::RawVector<FacePoint> face_points(const Domain& domain, std::size_t block, Matter matter,
                                       const std::function<bool(int)>& is_chosen);
void for_each_face_point(const Domain& domain, std::size_t block, Matter matter,
                         const std::function<bool(int)>& is_chosen,
                         const std::function<void(const FacePoint&)>& visit);

/// For `is_chosen`.
inline auto one_of(const std::set<int>& faces) {
  return [&faces](int boundary) { return faces.contains(boundary); };
}

}  // namespace starsem::waves
