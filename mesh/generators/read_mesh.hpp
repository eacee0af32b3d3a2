// A mesh that another program made, whether it is held whole or read in parts.
#pragma once

#include <string>

#include "mesh/geometry/mesh.hpp"
#include "mesh/partition/runs.hpp"

namespace starsem::mesh {

/// The named sets of outer faces. A face may be in several, and the case decides which one counts.
struct Surfaces {
  /// The outer faces that belong to no surface.
  static constexpr const char* unnamed = "unnamed";

  struct Surface {
    std::string name, origin;
    bool is_empty = false;
    std::string fault{};  ///< the message, if it can take no condition
  };

  /// The faces that are in the surfaces of an earlier group, and in one more. Group 0 is in none.
  struct Group {
    int earlier = 0, surface = -1;
    std::string example{};  ///< of a face, for messages
  };

  std::vector<Surface> all;
  std::vector<Group> groups{Group{}};

  /// Null if there is none.
  const Surface* find(std::string_view name) const;
  /// The mesh's boundaries are numbered so: the surfaces, and then `unnamed`.
  std::vector<std::string> boundary_names() const;
  /// That of each group. `conditions` has a number for each boundary: 0 if it is free, and
  /// otherwise the same for those that may share faces. Throws InputError if they cannot hold.
  std::vector<int> boundaries_under(const std::vector<int>& conditions) const;
};

class ReadMesh : public Mesh {
 public:
  const Surfaces& surfaces() const { return surfaces_; }
  /// See Surfaces::boundaries_under(). By default all are free.
  void set_conditions(const std::vector<int>& conditions) {
    boundary_of_group_ = surfaces_.boundaries_under(conditions);
  }
  /// What each element weighs in the partition; by default 1.
  void set_costs(Runs costs) { costs_ = std::move(costs); }

  bool is_aligned() const override { return false; }

  virtual std::vector<std::string> region_names() const = 0;
  virtual std::vector<GlobalId> members_of(const std::string& region, IdRange among) const = 0;
  virtual Corners corners(GlobalId id) const = 0;
  /// Such as "mesh.msh: element 7 at (1, 2, 3)".
  virtual std::string describe(GlobalId id) const = 0;

 protected:
  /// A face's group is −1 if it is inside the mesh.
  int boundary_of(int group) const { return group < 0 ? no_boundary : boundary_of_group_[group]; }
  Runs costs() const { return costs_.empty() ? Runs{{{0, element_count()}, 1}} : costs_; }

  Surfaces surfaces_;

 private:
  std::vector<int> boundary_of_group_;
  Runs costs_;
};

}  // namespace starsem::mesh
