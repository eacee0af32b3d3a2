#include "mesh/partition/graph_partition.hpp"

#include <metis.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <span>
#include <stdexcept>

namespace starsem::mesh {
namespace {

struct MetisGraph {
  std::vector<idx_t> weights;
  std::vector<idx_t> first{0};
  std::vector<idx_t> edges{};

  void add_vertex(std::span<std::int32_t> neighbours) {
    std::ranges::sort(neighbours);
    std::unique_copy(std::ranges::lower_bound(neighbours, 0), neighbours.end(),
                     std::back_inserter(edges));
    first.push_back(static_cast<idx_t>(edges.size()));
  }

  std::vector<std::int32_t> cut_into(idx_t blocks);
};

std::vector<std::int32_t> MetisGraph::cut_into(idx_t blocks) {
  auto count = static_cast<idx_t>(first.size() - 1);
  constexpr idx_t fewest_for_metis = 32;
  if (blocks > 1 && count / blocks >= fewest_for_metis) {
    std::array<idx_t, METIS_NOPTIONS> options{};
    METIS_SetDefaultOptions(options.data());
    options[METIS_OPTION_SEED] = 1;
    idx_t constraints = std::max<idx_t>(1, static_cast<idx_t>(weights.size() / count));
    options[METIS_OPTION_UFACTOR] = constraints == 1 ? 10 : 30;  // the imbalance, in thousandths
    idx_t cut = 0;
    std::vector<idx_t> part(count);
    if (METIS_PartGraphKway(&count, &constraints, first.data(), edges.data(),
                            weights.empty() ? nullptr : weights.data(), nullptr, nullptr, &blocks,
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

/// METIS also leaves blocks empty beside a vertex that outweighs one. So that counts as just one.
void limit_to_a_share(std::vector<idx_t>& weights, int blocks) {
  std::vector<idx_t> heaviest(blocks - 1);
  std::ranges::partial_sort_copy(weights, heaviest, std::greater{});
  std::int64_t rest = std::accumulate(weights.begin(), weights.end(), std::int64_t{0});
  for (const idx_t weight : heaviest) {
    if (weight <= rest / blocks) break;
    rest -= weight;
    --blocks;
  }
  for (idx_t& weight : weights)
    weight = static_cast<idx_t>(std::min<std::int64_t>(weight, rest / blocks));
}

}  // namespace

std::vector<std::int32_t> partition_graph(
    const std::vector<std::array<std::int32_t, 6>>& neighbours, const std::vector<int>& costs,
    int blocks) {
  MetisGraph graph{{costs.begin(), costs.end()}};
  for (std::array own : neighbours) graph.add_vertex(own);
  return graph.cut_into(blocks);
}

std::vector<std::int32_t> partition_clusters(
    const std::vector<std::array<std::int32_t, 6>>& neighbours, const std::vector<int>& costs,
    const std::vector<std::int32_t>& cluster_of, int blocks) {
  MetisGraph graph{std::vector<idx_t>(std::ranges::max(cluster_of) + 1)};
  std::vector<std::vector<std::int32_t>> around(graph.weights.size());
  for (std::size_t e = 0; e < neighbours.size(); ++e) {
    graph.weights[cluster_of[e]] += costs[e];
    for (const std::int32_t other : neighbours[e]) {
      if (other >= 0 && cluster_of[other] != cluster_of[e])
        around[cluster_of[e]].push_back(cluster_of[other]);
    }
  }
  for (std::vector<std::int32_t>& own : around) graph.add_vertex(own);
  limit_to_a_share(graph.weights, blocks);
  const std::vector<std::int32_t> of_cluster = graph.cut_into(blocks);
  std::vector<std::int32_t> block_of = cluster_of;
  for (std::int32_t& each : block_of) each = of_cluster[each];
  return block_of;
}

}  // namespace starsem::mesh
