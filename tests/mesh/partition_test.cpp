// Cutting a mesh so that some regions stay whole.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "mesh/generators/box.hpp"
#include "mesh/partition/adjacency.hpp"
#include "mesh/partition/graph_partition.hpp"

namespace starsem::mesh {
namespace {

constexpr int cube_side = 12;

Adjacency cube_of_elements() {
  return Adjacency(BoxMesh({{}, {1, 1, 1}, {cube_side, cube_side, cube_side}}));
}

TEST(Clusters, OneHasAMarkedElementAndAllThatTouchIt) {
  const Adjacency cube = cube_of_elements();
  std::vector<bool> is_marked(cube.across.size());
  const int middle = 5 * (1 + cube_side + cube_side * cube_side);
  is_marked[0] = is_marked[middle] = true;
  const std::vector<std::int32_t> cluster_of = cube.clusters_around(is_marked);
  EXPECT_EQ(std::ranges::count(cluster_of, cluster_of[0]), 8);
  EXPECT_EQ(std::ranges::count(cluster_of, cluster_of[middle]), 27);
  EXPECT_EQ(std::ranges::max(cluster_of) + 1, std::ssize(cluster_of) - 7 - 26);
}

/// Some clusters cost far more than a block's share, and so must have one to themselves.
TEST(Clusters, NoBlockSharesAMarkedElementsVertexOrIsEmptyOrFarTooCostly) {
  const Adjacency cube = cube_of_elements();
  std::mt19937 random(3);
  for (int trial = 0; trial < 40; ++trial) {
    const int blocks = 2 + trial % 7;
    std::vector<bool> is_marked(cube.across.size());
    std::vector<int> costs(cube.across.size(), 1);
    for (int i = 0; i <= trial / 4; ++i) {
      const std::size_t element = random() % costs.size();
      is_marked[element] = true;
      costs[element] = 1 << random() % 13;
    }
    const std::vector<std::int32_t> cluster_of = cube.clusters_around(is_marked);
    const auto block_of = partition_clusters(cube.across, costs, cluster_of, blocks);
    cube.for_each_vertex([&](std::span<const std::int32_t> elements) {
      for (const std::int32_t own : elements) {
        for (const std::int32_t other : elements)
          EXPECT_TRUE(!is_marked[own] || block_of[other] == block_of[own]) << trial;
      }
    });
    std::vector<double> of_block(blocks);
    std::vector<double> of_cluster(costs.size());
    double share = 0;
    for (std::size_t e = 0; e < costs.size(); ++e) {
      of_block[block_of[e]] += costs[e];
      of_cluster[cluster_of[e]] += costs[e];
      share += 1.0 * costs[e] / blocks;
    }
    EXPECT_GT(std::ranges::min(of_block), 0) << trial;
    EXPECT_LT(std::ranges::max(of_block), share + std::ranges::max(of_cluster)) << trial;
  }
}

}  // namespace
}  // namespace starsem::mesh
