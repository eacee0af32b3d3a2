#pragma once

#include <memory>

#include "mesh/partition/adjacency.hpp"

namespace starsem::mesh {

/// A mesh in other blocks. Every rank keeps four bytes for each of all its elements.
class RecutMesh final : public Mesh {
 public:
  /// No block may be empty. It serves that number of blocks alone.
  RecutMesh(std::shared_ptr<const Mesh> mesh, const Adjacency& adjacency,
            std::vector<std::int32_t> block_of);

  GlobalId element_count() const override { return mesh_->element_count(); }
  Bounds bounds() const override { return mesh_->bounds(); }
  bool is_curved() const override { return mesh_->is_curved(); }
  bool is_aligned() const override { return false; }
  Element element(GlobalId id) const override { return mesh_->element(id); }
  Topology topology(GlobalId id) const override { return mesh_->topology(id); }
  std::vector<GlobalId> elements_in_line_with(std::span<const Point> points) const override {
    return mesh_->elements_in_line_with(points);
  }
  std::vector<GlobalId> elements_near(std::span<const Point> points) const override {
    return mesh_->elements_near(points);
  }
  std::vector<GlobalId> outer_elements_in_line_with(std::span<const Point> points) const override {
    return mesh_->outer_elements_in_line_with(points);
  }
  std::vector<GlobalId> elements_of(int block, int blocks) const override;
  std::vector<Ghost> ghosts_of(int block, int blocks) const override;

 private:
  std::shared_ptr<const Mesh> mesh_;
  std::vector<std::int32_t> block_of_;
  std::vector<std::vector<std::int32_t>> ghosts_;  ///< of each block
};

}  // namespace starsem::mesh
