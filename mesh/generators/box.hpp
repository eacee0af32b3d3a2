#pragma once

#include <functional>
#include <string_view>

#include "mesh/partition/box_partition.hpp"

namespace starsem::mesh {

/// A box's boundaries are numbered in this order.
inline constexpr std::array<std::string_view, 6> box_faces{"xmin", "xmax", "ymin",
                                                           "ymax", "zmin", "zmax"};

struct Box {
  Point origin{};
  Point size{};
  GridIndex elements{};
  std::array<bool, 3> periodic{};
  std::array<double, 2> relief{};  ///< how far a warp moves the lowest and the highest z
  std::vector<int> layer_costs{};  ///< see GridPartition
  std::vector<double> levels{};    ///< the z of every plane of faces, unless they are evenly spaced
  Margin margin{};                 ///< see GridPartition

  /// Of a plane of faces across an axis, counted from 0.
  double plane(int axis, GlobalId index) const;
};

/// The share of an element's height by which a level may miss its face.
inline constexpr double level_tolerance = 1e-3;

/// The box with faces at these z, and between them the fewest layers that are no thicker than its
/// own. A level that is outside, or is next to one before it in the list, is left out.
Box with_levels(Box box, const std::vector<double>& levels);

/// A box of elements, generated on demand. Element ids run along x, then y, then z.
class BoxMesh : public Mesh {
 public:
  /// Moves a vertex. It must keep the box's sides in their planes, and match on periodic faces.
  using Warp = std::function<Point(const Point&)>;

  explicit BoxMesh(const Box& box, Warp warp = {})
      : box_(box), partition_(box.elements, box.layer_costs, box.margin), warp_(std::move(warp)) {}

  GlobalId element_count() const override;
  Bounds bounds() const override;
  Element element(GlobalId id) const override;
  Topology topology(GlobalId id) const override;
  std::vector<GlobalId> elements_in_line_with(std::span<const Point> points) const override;
  std::vector<GlobalId> elements_of(int block, int blocks) const override;
  std::vector<Ghost> ghosts_of(int block, int blocks) const override;

 private:
  GridIndex index_of(GlobalId id) const;
  GlobalId id_of(const GridIndex& index) const;

  Box box_;
  GridPartition partition_;
  Warp warp_;
};

/// A warp that moves each inner vertex by up to about a tenth of the thinnest element, so that no
/// element is a parallelepiped.
BoxMesh::Warp ripple(const Box& box);

}  // namespace starsem::mesh
