#include "mesh/partition/graph_partition.hpp"

#include <metis.h>

#include <algorithm>
#include <set>
#include <stdexcept>

namespace starsem::mesh {

std::vector<std::int32_t> partition_graph(
    const std::vector<std::array<std::int32_t, 6>>& neighbours, const std::vector<int>& costs,
    int blocks) {
  auto count = static_cast<idx_t>(neighbours.size());
  constexpr idx_t fewest_for_metis = 32;
  if (blocks > 1 && count / blocks >= fewest_for_metis) {
    std::vector<idx_t> first{0};
    std::vector<idx_t> edges;
    for (std::array own : neighbours) {
      std::ranges::sort(own);
      std::unique_copy(std::ranges::lower_bound(own, 0), own.end(), std::back_inserter(edges));
      first.push_back(static_cast<idx_t>(edges.size()));
    }
    std::vector<idx_t> weights(costs.begin(), costs.end());
    std::array<idx_t, METIS_NOPTIONS> options{};
    METIS_SetDefaultOptions(options.data());
    options[METIS_OPTION_SEED] = 1;
    idx_t constraints = std::max<idx_t>(1, static_cast<idx_t>(costs.size() / count));
    options[METIS_OPTION_UFACTOR] = constraints == 1 ? 10 : 30;  // the imbalance, in thousandths
    idx_t parts = blocks;
    idx_t cut = 0;
    std::vector<idx_t> part(count);
    if (METIS_PartGraphKway(&count, &constraints, first.data(), edges.data(),
                            weights.empty() ? nullptr : weights.data(), nullptr, nullptr, &parts,
                            nullptr, nullptr, options.data(), &cut, part.data()) != METIS_OK) {
      throw std::runtime_error("METIS could not partition the mesh");
    }
    if (std::ssize(std::set(part.begin(), part.end())) == blocks) return {part.begin(), part.end()};
  }

  // METIS leaves tiny blocks empty. Neighbours are close together in the list, so runs of it will
  // do.
  std::vector<std::int32_t> block_of(count);
  for (std::int64_t id = 0; id < count; ++id)
    block_of[id] = static_cast<std::int32_t>(id * blocks / count);
  return block_of;
}

}  // namespace starsem::mesh
