#include <atomic>

#include "miniapp/waves/domain/domain.hpp"
#include "starsem/operations/update_plain.hpp"

namespace starsem::waves {

std::vector<LocalId> group_of_tiles(const Domain& domain, std::size_t b, Matter matter) {
  const mesh::Block& block = domain.blocks[b];
  const mesh::NodeSubset& nodes = domain.nodes[matter][b];
  const auto groups = std::ranges::equal_range(domain.groups, b, {}, &Group::block);
  constexpr LocalId untouched = no_group - 1;
  const bool is_all_one = groups.size() == 1 && !domain.has_both_matters();
  std::vector<LocalId> tiles(nodes.first_of_group[node_set::tracked] / tile_nodes,
                             is_all_one ? static_cast<LocalId>(groups[0].index) : untouched);
  const Matter other = matter == Matter::solid ? Matter::fluid : Matter::solid;
  for (const Group& group : groups) {
    if (is_all_one || group.matter() != matter) continue;
    const auto own = static_cast<LocalId>(group.index);
    mesh::for_each_in_parallel(group.size, [&](std::size_t e) {
      for (const LocalId node : block.nodes_of(group.first + e)) {
        const std::size_t tile = nodes.of_node[node] / tile_nodes;
        if (tile >= tiles.size()) continue;
        const std::atomic_ref entry(tiles[tile]);
        LocalId found = entry.load(std::memory_order_relaxed);
        if (found == untouched) entry.compare_exchange_strong(found, own);
        if ((found >= 0 && found != own) || domain.touches(b, node, other)) entry = no_group;
      }
    });
  }
  return tiles;
}

}  // namespace starsem::waves
