// The plan by which the update trails a force through its elements, while their nodes are still in
// a cache. The elements go in batches, and after every few batches comes a *stop*. It has the tiles
// of nodes that no later batch touches.
#pragma once

#include "starsem/operations/update_plain.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// A view of the numbers that append_trail() adds.
struct Trail {
  const LocalId* numbers;

  STARSEM_INLINE View<const LocalId> tiles(std::size_t stop) const { return list(2 * stop); }
  /// All that touch those tiles.
  STARSEM_INLINE View<const LocalId> batches(std::size_t stop) const { return list(2 * stop + 1); }

  STARSEM_INLINE View<const LocalId> list(std::size_t i) const {
    return {numbers + numbers[i], static_cast<std::size_t>(numbers[i + 1] - numbers[i])};
  }
};

void append_trail(Prepared& prepared, View<const LocalId> node_of_point,
                  std::size_t points_per_batch, std::size_t batches_per_stop);

}  // namespace starsem::codelets
