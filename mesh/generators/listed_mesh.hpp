#pragma once

#include "mesh/generators/listing.hpp"
#include "mesh/geometry/mesh.hpp"

namespace starsem::mesh {

/// An unstructured mesh, which every rank holds whole. Its boundaries are numbered as
/// boundary_names() lists them.
class ListedMesh : public Mesh {
 public:
  /// The outer faces that belong to no surface.
  static constexpr const char* unnamed = "unnamed";
  static std::vector<std::string> boundary_names(const Listing& listing);

  /// `conditions` has a number for each boundary: 0 if it is free, and otherwise the same for those
  /// that may share faces. Throws InputError for an element or a face that cannot be right.
  ListedMesh(Listing listing, const std::vector<int>& conditions);

  const Listing& listing() const { return listing_; }
  /// What each element weighs in the partition; by default 1.
  void set_costs(std::vector<int> costs) { costs_ = std::move(costs); }

  GlobalId element_count() const override { return std::ssize(listing_.cells); }
  Bounds bounds() const override { return bounds_; }
  bool is_curved() const override { return !listing_.curves.empty(); }
  Element element(GlobalId id) const override;
  Topology topology(GlobalId id) const override;
  std::vector<GlobalId> elements_in_line_with(std::span<const Point> points) const override;
  std::vector<GlobalId> elements_of(int block, int blocks) const override;
  std::vector<Ghost> ghosts_of(int block, int blocks) const override;

 private:
  /// An entity of an element, as in Topology.
  struct Holder {
    std::int32_t cell;
    int entity;
  };

  /// Calls visit(holder) for the elements of which the vertices make up an entity, lowest first,
  /// while it returns true.
  template <class Visit>
  void for_each_holder(std::span<const VertexId> vertices, const Visit& visit) const;

  void index_vertices();
  void join_faces();
  void name_faces(const std::vector<int>& conditions);
  const std::vector<std::int32_t>& partition(int blocks) const;

  Listing listing_;
  Bounds bounds_{};
  std::vector<std::int32_t> first_at_vertex_, cells_at_vertex_;
  /// Across each face, the neighbour; or else −1 minus the boundary.
  std::vector<std::array<std::int32_t, 6>> across_;
  std::vector<int> costs_;
  mutable std::map<int, std::vector<std::int32_t>> partitions_;
};

}  // namespace starsem::mesh
