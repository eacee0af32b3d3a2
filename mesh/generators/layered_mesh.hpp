#pragma once

#include <unordered_set>

#include "mesh/generators/box.hpp"
#include "mesh/generators/read_mesh.hpp"
#include "mesh/partition/layer_partition.hpp"

namespace starsem::mesh {

/// The most elements along an axis.
inline constexpr GlobalId max_layered_side = 100'000;

/// A box that may coarsen with depth, and have regions and cavities. It is not periodic.
struct LayeredBox {
  /// Its cells are counted as if the box did not coarsen. An element is in it if the first cell
  /// that it covers is. The two layers of a coarsening go as a whole, in squares of two coarse
  /// cells a side, by the first cell of the lower one.
  struct Region {
    GridRange cells;
    std::string name;
  };

  std::string origin;  ///< for messages
  Box box;             ///< its elements are counted across its top
  BoxMesh::Warp warp{};
  std::vector<GlobalId> coarsenings{};  ///< see LayerGrid
  std::vector<Region> regions{};        ///< later ones win
  /// An element is left out if the point midway between its first and last corner is in one.
  std::vector<Bounds> cavities{};
  Doubling doubling = Doubling::by_axes;
};

/// That box, generated on demand. Its surfaces are those of a box, and a cavity's are in none.
class LayeredMesh final : public ReadMesh {
 public:
  /// Throws InputError if the cavities are too many, or leave nothing.
  explicit LayeredMesh(LayeredBox plan);
  LayeredMesh(const LayeredMesh&) = delete;
  LayeredMesh& operator=(const LayeredMesh&) = delete;

  GlobalId layer_of(GlobalId id) const { return grid_.index_of(id)[2]; }
  /// The z of the top over each corner of an element.
  std::array<double, 8> heights_over(GlobalId id) const;
  /// Throws InputError if the warp turns one of these elements inside out.
  void require_upright(IdRange ids) const;

  std::vector<std::string> region_names() const override;
  std::vector<GlobalId> members_of(const std::string& region, IdRange among) const override;
  Corners corners(GlobalId id) const override { return positions_of(grid_.corners_of(id)); }
  std::string describe(GlobalId id) const override;

  GlobalId element_count() const override { return grid_.size(); }
  Bounds bounds() const override { return BoxMesh(plan_.box).bounds(); }
  bool is_aligned() const override { return true; }
  Element element(GlobalId id) const override;
  Topology topology(GlobalId id) const override;
  std::vector<GlobalId> elements_in_line_with(std::span<const Point> points) const override;
  std::vector<GlobalId> elements_of(int block, int blocks) const override;
  std::vector<Ghost> ghosts_of(int block, int blocks) const override;

 private:
  using Vertices = std::array<GridIndex, 8>;

  Corners positions_of(const Vertices& vertices) const;
  /// For each layer, those of the elements that may be over or under a point of a rectangle.
  std::vector<GridRange> places_in_line_with(const Bounds& rectangle) const;
  void dig_cavities();
  LayerPartition& partition(int blocks) const;

  LayeredBox plan_;
  LayerGrid grid_;
  std::unordered_set<GlobalId> cavity_faces_;  ///< as entities
  mutable std::map<int, LayerPartition> partitions_;
};

}  // namespace starsem::mesh
