#include "mesh/blocks/block.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "mesh/geometry/quadrature.hpp"
#include "tests/mesh/turned_mesh.hpp"

namespace starsem::mesh {
namespace {

const Box box{{}, {5, 3, 4}, {5, 3, 4}, {}};

std::size_t distinct_nodes(const Mesh& mesh, int degree, int blocks) {
  std::size_t count = 0;
  for (int id = 0; id < blocks; ++id) {
    const Block block = make_block(mesh, degree, id, blocks);
    count += block.first_shared() + std::ranges::count(owned_shared_nodes(block), 1);
  }
  return count;
}

TEST(Blocks, OwnEveryNodeOnceHoweverManyTheyAre) {
  for (const int blocks : {1, 2, 7, 59, 60}) {
    EXPECT_EQ(distinct_nodes(BoxMesh(box), 3, blocks), 16 * 10 * 13) << blocks;
    EXPECT_EQ(distinct_nodes(TurnedMesh(box), 3, blocks), 16 * 10 * 13) << blocks;
  }
}

TEST(Blocks, JoinPeriodicFacesEvenAcrossOneElement) {
  const BoxMesh ring({{}, {1, 2, 4}, {1, 2, 4}, {true, true, false}});
  for (const int blocks : {1, 3, 8}) EXPECT_EQ(distinct_nodes(ring, 4, blocks), 4 * 8 * 17);
}

TEST(Blocks, GiveOneNodeToPointsThatCoincideInTurnedElements) {
  const Block block = make_block(TurnedMesh(box), 5, 0, 1);
  const std::vector<Point> positions = node_positions(block);
  for (std::size_t e = 0; e < block.elements.size(); ++e) {
    for_each_volume_point(gll_basis(5), block.elements[e], [&](int point, const Point& x, double) {
      ASSERT_LT(length(x - positions[block.nodes_of(e)[point]]), 1e-13);
    });
  }
}

TEST(Blocks, KeepSharedNodesOutOfTheirCore) {
  const Block block = make_block(BoxMesh(box), 2, 0, 2);
  EXPECT_EQ(block.rim_size, 5 * 3);
  for (std::size_t e = 0; e < block.elements.size(); ++e) {
    const std::size_t highest = std::ranges::max(block.nodes_of(e));
    EXPECT_EQ(highest >= block.first_shared(), e < block.rim_size);
  }
}

TEST(Blocks, HaveACoreUnderAWholeRimOnlyIfTheyAreAlone) {
  const Block half = make_block(BoxMesh(box), 2, 0, 2, {}, Rim::whole);
  EXPECT_EQ(half.rim_size, half.elements.size());
  EXPECT_EQ(make_block(BoxMesh(box), 2, 0, 1, {}, Rim::whole).rim_size, 0);
}

TEST(Blocks, KeepTheOtherCubesOfNodesAlignedWhenOneNodeIsSetApart) {
  const Block block = make_block(BoxMesh(box), 4, 0, 1);
  constexpr int first_of_cube = 1 + 5 + 25;
  constexpr int last_of_cube = 124;
  std::vector<std::uint8_t> group(block.node_count);
  group[block.nodes_of(0)[last_of_cube]] = 1;
  const NodeSubset subset = select_nodes(block, group, 2);
  EXPECT_EQ(subset.of_node[block.nodes_of(0)[last_of_cube]], block.node_count - 1);
  for (std::size_t e = 1; e < block.elements.size(); ++e) {
    EXPECT_EQ(subset.of_node[block.nodes_of(e)[first_of_cube]], 64 * (e - 1));
    EXPECT_EQ(subset.of_node[block.nodes_of(e)[last_of_cube]], 64 * e - 1);
  }
}

/// It is large enough for several threads, and for several stretches of nodes.
TEST(Blocks, NumberTheCubesOfALargeBoxInTheOrderOfItsElements) {
  const Block block = make_block(BoxMesh({{}, {1, 1, 1}, {24, 20, 20}, {}}), 4, 0, 1);
  ASSERT_EQ(block.node_count, 97 * 81 * 81);
  const NodeSubset subset = select_nodes(block, std::vector<std::uint8_t>(block.node_count), 1);
  for (std::size_t e = 0; e < block.elements.size(); ++e)
    ASSERT_EQ(subset.of_node[block.nodes_of(e).back()], 64 * e + 63);

  std::vector<std::size_t> expected(block.node_count);
  std::vector<std::size_t> got(block.node_count);
  for (std::size_t i = 0; i < block.node_of_point.size(); ++i)
    expected[block.node_of_point[i]] = 31 * expected[block.node_of_point[i]] + i + 1;
  for_each_point_by_node(block.node_of_point, block.points_per_element(),
                         [&](std::size_t i, LocalId node) { got[node] = 31 * got[node] + i + 1; });
  EXPECT_TRUE(got == expected) << "each node gets its points once, and in order";
}

TEST(BoxPartition, GivesEveryElementToOneBlock) {
  for (int blocks = 1; blocks <= 60; ++blocks) {
    GlobalId total = 0;
    for (int id = 0; id < blocks; ++id) {
      const GridRange range = GridPartition(box.elements).range_of_block(id, blocks);
      EXPECT_GT(range.size(), 0);
      EXPECT_EQ(GridPartition(box.elements).block_of_element(range.low, blocks), id);
      total += range.size();
    }
    EXPECT_EQ(total, 60);
  }
}

TEST(BoxPartition, GivesBlocksEqualCostsRatherThanEqualSizes) {
  std::vector<int> costs(60, 2);
  std::fill_n(costs.begin(), 20, 13);
  const GridPartition partition({24, 24, 60}, costs);
  for (const int blocks : {2, 3, 8}) {
    for (int id = 0; id < blocks; ++id) {
      const GridRange range = partition.range_of_block(id, blocks);
      const int column = std::accumulate(&costs[range.low[2]], costs.data() + range.high[2], 0);
      EXPECT_NEAR(range.extent(0) * range.extent(1) * column * blocks / (24.0 * 24 * 340), 1,
                  0.08);  // One dear layer is 8% of half the cost.
    }
  }
}

TEST(BoxPartition, WeighsAMargin) {
  const Margin margin{{{8, 0, 0}, {64, 4, 4}}, std::vector<int>(4, 3)};
  // The 8 dear planes cost as much as 32 of the 56 others, so half of the cost ends at plane 20.
  EXPECT_EQ(GridPartition({64, 4, 4}, {}, margin).range_of_block(0, 2).high[0], 20);
}

TEST(BoxPartition, CutsARepeatedGridBackIntoEqualParts) {
  for (const int count : {2, 3, 12, 27, 4096}) {
    const GridIndex grid = repeated({32, 32, 32}, count);
    for (const int id : {0, count / 2, count - 1}) {
      EXPECT_EQ(GridPartition(grid).range_of_block(id, count).size(), 32 * 32 * 32) << count;
    }
  }
}

}  // namespace
}  // namespace starsem::mesh
