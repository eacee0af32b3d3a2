#include "codelets/elements/trail.hpp"

#include <algorithm>

#include "codelets/elements/node_stretches.hpp"
#include "mesh/host/parallel.hpp"

namespace starsem::codelets {

void append_trail(Prepared& prepared, View<const LocalId> node_of_point,
                  std::size_t points_per_batch, std::size_t batches_per_stop) {
  std::vector<std::vector<LocalId>> of_batch((node_of_point.size + points_per_batch - 1) /
                                             points_per_batch);
  const auto find_tiles = [&](std::size_t batch) {
    const std::size_t first = batch * points_per_batch;
    of_batch[batch] = stretches_of(
        node_of_point.slice(first, std::min(points_per_batch, node_of_point.size - first)),
        tile_nodes);
  };
  mesh::for_each_in_parallel(of_batch.size(), find_tiles, /*least_worth_a_thread=*/256);

  std::vector<LocalId> stop_of_tile;
  for (std::size_t batch = 0; batch < of_batch.size(); ++batch) {
    for (const LocalId tile : of_batch[batch]) {
      if (tile >= std::ssize(stop_of_tile)) stop_of_tile.resize(tile + 1, -1);
      stop_of_tile[tile] = static_cast<LocalId>(batch / batches_per_stop);
    }
  }
  std::vector<std::vector<LocalId>> lists(
      2 * ((of_batch.size() + batches_per_stop - 1) / batches_per_stop));
  for (LocalId tile = 0; tile < std::ssize(stop_of_tile); ++tile) {
    if (stop_of_tile[tile] >= 0) lists[std::size_t{2} * stop_of_tile[tile]].push_back(tile);
  }
  for (LocalId batch = 0; batch < std::ssize(of_batch); ++batch) {
    for (const LocalId tile : of_batch[batch]) {
      std::vector<LocalId>& batches = lists[std::size_t{2} * stop_of_tile[tile] + 1];
      if (batches.empty() || batches.back() != batch) batches.push_back(batch);
    }
  }

  std::vector<LocalId> numbers(lists.size() + 1, static_cast<LocalId>(lists.size() + 1));
  for (std::size_t i = 0; i < lists.size(); ++i) {
    numbers.insert(numbers.end(), lists[i].begin(), lists[i].end());
    numbers[i + 1] = static_cast<LocalId>(numbers.size());
  }
  const auto bytes = view_of(numbers).as<const std::byte>();
  prepared.data.insert(prepared.data.end(), bytes.begin(), bytes.end());
}

}  // namespace starsem::codelets
