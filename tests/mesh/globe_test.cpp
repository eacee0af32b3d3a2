#include "mesh/generators/globe.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "mesh/blocks/locate.hpp"
#include "mesh/geometry/quadrature.hpp"

namespace starsem::mesh {
namespace {

const std::vector<Shell> three_shells{{1, 2, 5}, {2.5, 1, 2}, {3, 2, 13}};

TEST(Globe, FillsItsSphere) {
  const GlobeMesh globe(8, {{3, 2}});
  const Basis<double> basis = gll_basis(4);
  double volume = 0;
  for (GlobalId id = 0; id < globe.element_count(); ++id)
    for_each_volume_point(basis, globe.element(id),
                          [&](int, const Point&, double w) { volume += w; });
  EXPECT_NEAR(volume / (36 * std::numbers::pi), 1, 1e-5);
}

/// A cube of m intervals a side has (m + 1)³ nodes, and each level around it 6m² + 2.
TEST(Globe, HasEveryElementAndNodeOnceInAnyNumberOfBlocks) {
  const GlobeMesh globe(2, three_shells);
  for (const int blocks : {1, 5, 6, 17, 127, 128}) {
    std::vector<int> uses(globe.element_count());
    std::size_t nodes = 0;
    for (int id = 0; id < blocks; ++id) {
      const Block block = make_block(globe, 3, id, blocks);
      EXPECT_FALSE(block.elements.empty());
      for (const Element& element : block.elements) ++uses[element.id];
      nodes += block.first_shared() + std::ranges::count(owned_shared_nodes(block), 1);
    }
    EXPECT_EQ(std::ranges::count(uses, 1), 128) << blocks;
    EXPECT_EQ(nodes, 7 * 7 * 7 + 15 * (6 * 6 * 6 + 2)) << blocks;
  }
}

TEST(Globe, GivesOneNodeToPointsThatCoincide) {
  const GlobeMesh globe(3, three_shells);
  const Block block = make_block(globe, 4, 0, 1);
  const std::vector<Point> positions = node_positions(block);
  for (std::size_t e = 0; e < block.elements.size(); ++e) {
    for_each_volume_point(gll_basis(4), block.elements[e], [&](int point, const Point& x, double) {
      ASSERT_LT(length(x - positions[block.nodes_of(e)[point]]), 1e-14);
    });
  }
}

TEST(Globe, GivesBlocksEqualCostsToWithinAnElement) {
  const GlobeMesh globe(12, three_shells);
  constexpr int total = 12 * 12 * (12 * 5 + 6 * (2 * 5 + 2 + 2 * 13));
  for (int block = 0; block < 7; ++block) {
    int cost = 0;
    for (const GlobalId id : globe.elements_of(block, 7))
      cost += three_shells[globe.shell_of(id)].cost;
    EXPECT_NEAR(cost, total / 7.0, 13);
  }
}

TEST(Globe, FindsPointsAtItsPolesCornersAndCentre) {
  const GlobeMesh globe(3, three_shells);
  const double corner = std::atan(std::sqrt(0.5)) * 180 / std::numbers::pi;
  const std::vector<Point> points{3 * compass(90, 0).zeta,
                                  3 * compass(-corner, 135).zeta,
                                  2 * compass(10, 45).zeta,
                                  {0.3, -0.4, 0.2},
                                  {0, 0, 0},
                                  3.001 * compass(5, 5).zeta};
  const auto shell = [&](const Element& element) { return globe.shell_of(element.id); };
  const std::vector<std::optional<std::uint8_t>> expected{2, 2, 1, 0, 0, std::nullopt};
  EXPECT_EQ(kinds_at(globe, shell, points), expected);
}

}  // namespace
}  // namespace starsem::mesh
