// The elements of a box that coarsens with depth, in integers alone.
//
// Two layers lead from one width to twice that. The upper one doubles it along x, and the lower
// one along y. Each does so in cells of three elements, which are mirrored in turn:
//
//     +-----+-----+-----+-----+
//     |     |     |     |     |
//     +-----+_    |    _+-----+
//     |        \_ | _/        |
//     +-----------+-----------+
//
// Or they do so together, in the brick that SPECFEM3D has.
#pragma once

#include <functional>

#include "mesh/partition/box_partition.hpp"
#include "mesh/partition/runs.hpp"

namespace starsem::mesh {

/// A brick has eight elements for each wide cell, where the two layers by axes have nine. But its
/// edges are up to half as long again, and no plane of faces parts its layers.
enum class Doubling : std::uint8_t { by_axes, in_bricks };

/// Ids run along x, then y, then z. An *index* counts the elements of a layer along x and y, and
/// the layers from the lowest. A *place* is the same, but counts along x and y in thirds of the
/// finest width, so that a range of places is a box through all layers.
class LayerGrid {
 public:
  static constexpr int thirds = 3;

  enum class Shape : std::uint8_t { plain, doubling_x, doubling_y, brick_top, brick_base };

  struct Layer {
    std::array<GlobalId, 2> width;  ///< of a cell, in finest widths
    Shape shape = Shape::plain;

    bool is_plain() const { return shape == Shape::plain; }
    bool is_upper() const { return shape == Shape::doubling_x || shape == Shape::brick_top; }
    bool is_of_bricks() const { return shape == Shape::brick_top || shape == Shape::brick_base; }
    bool doubles(int axis) const {
      return shape == (axis == 0 ? Shape::doubling_x : Shape::doubling_y);
    }
    /// In places, from one element to the next.
    GlobalId pitch(int axis) const {
      return thirds * width[axis] / (is_of_bricks() ? 2 : doubles(axis) ? 3 : 1);
    }
  };

  /// `finest` counts the elements across the top, and the layers. They widen below each of the
  /// `coarsenings`, which are planes counted from the bottom. Each needs two layers of its own
  /// below it, and halves the counts, which must stay whole.
  LayerGrid(const GridIndex& finest, const std::vector<GlobalId>& coarsenings, Doubling doubling);

  /// Leaves out the elements with these ascending ids, and numbers the others again. Call it once.
  void remove(std::vector<GlobalId> ids) { removed_ = std::move(ids); }

  GlobalId size() const { return ids_of_layer(std::ssize(layers_) - 1).end; }
  const Layer& layer(GlobalId k) const { return layers_[k]; }
  IdRange ids_of_layer(GlobalId k) const {
    return {id_of(first_slot_[k]), id_of(first_slot_[k + 1])};
  }
  GridIndex index_of(GlobalId id) const;
  /// In finest widths along x and y, and in half layers along z.
  std::array<GridIndex, 8> corners_of(GlobalId id) const;

  GridRange all_places() const { return {{}, places_}; }
  /// The indices of one layer's elements among some places.
  GridRange slice(GlobalId k, const GridRange& places) const;
  /// One layer of places, with those of all its elements that may touch one among `places`.
  GridRange around(GlobalId k, const GridRange& places) const;

  using Visit = std::function<void(const GridIndex& first, IdRange ids)>;
  /// Goes through the elements among some places in the order of their ids, in rows along x.
  void for_each_row(const GridRange& places, const Visit& visit) const;

 private:
  GlobalId count(GlobalId k, int axis) const { return places_[axis] / layers_[k].pitch(axis); }
  /// A slot is the id that an element had before any was removed.
  GlobalId id_of(GlobalId slot) const;

  GridIndex places_;
  std::vector<Layer> layers_;
  std::vector<GlobalId> first_slot_{0};  ///< of each layer, and then the end
  std::vector<GlobalId> removed_;        ///< slots, ascending
};

}  // namespace starsem::mesh
