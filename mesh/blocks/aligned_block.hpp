// The forces are fastest where successive elements meet face to face along ξ, and neighbours are
// oriented alike, so that their node numbers follow one pattern. A file promises neither.
#pragma once

#include "mesh/blocks/block.hpp"

namespace starsem::mesh {

/// A mesh in which the elements of one block are turned like their neighbours, and listed in lines
/// along ξ, as far as the mesh is structured. It has the same ids and the same nodes.
class AlignedBlock final : public Mesh {
 public:
  /// The lines are laid so that few of them change their kind.
  AlignedBlock(const Mesh& mesh, int block, int blocks, const Classifier& classify);

  GlobalId element_count() const override { return mesh_.element_count(); }
  Bounds bounds() const override { return mesh_.bounds(); }
  bool is_curved() const override { return mesh_.is_curved(); }
  Element element(GlobalId id) const override { return mesh_.element(id).turned(turn_of(id)); }
  Topology topology(GlobalId id) const override;
  std::vector<GlobalId> elements_in_line_with(std::span<const Point> points) const override {
    return mesh_.elements_in_line_with(points);
  }
  std::vector<GlobalId> elements_of(int block, int blocks) const override {
    return block == block_ ? order_ : mesh_.elements_of(block, blocks);
  }
  std::vector<Ghost> ghosts_of(int block, int blocks) const override {
    return mesh_.ghosts_of(block, blocks);
  }

 private:
  Turn turn_of(GlobalId id) const;

  const Mesh& mesh_;
  int block_;
  std::vector<GlobalId> ids_;  ///< ascending
  std::vector<Turn> turns_;    ///< of those
  std::vector<GlobalId> order_;
};

}  // namespace starsem::mesh
