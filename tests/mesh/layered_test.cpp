#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "mesh/blocks/locate.hpp"
#include "mesh/generators/layered_mesh.hpp"
#include "mesh/geometry/quadrature.hpp"
#include "mesh/geometry/quality.hpp"

namespace starsem::mesh {
namespace {

/// Cells of 1 × 2 × 3 at the top. It coarsens twice, and ends in an odd number of cells along x.
class Coarsening : public testing::TestWithParam<Doubling> {
 protected:
  static LayeredBox coarsening(std::vector<Bounds> cavities = {}) {
    return {"box", {{}, {12, 16, 21}, {12, 8, 7}}, {}, {6, 3}, {}, std::move(cavities), GetParam()};
  }
};

INSTANTIATE_TEST_SUITE_P(LayeredMesh, Coarsening,
                         testing::Values(Doubling::by_axes, Doubling::in_bricks),
                         [](const auto& own) { return own.index == 0 ? "by_axes" : "in_bricks"; });

/// One that takes some of each kind of element, and reaches a side.
const Bounds tunnel{{2, -1, 2}, {7, 9, 19}};

TEST_P(Coarsening, FillsItsBoxAndCoversItsSidesOnce) {
  const LayeredMesh mesh(coarsening());
  const bool in_bricks = GetParam() == Doubling::in_bricks;
  const int per_wide_cell = in_bricks ? 8 : 9;
  EXPECT_EQ(mesh.element_count(), 96 + per_wide_cell * 24 + 24 + per_wide_cell * 6 + 6);
  const Basis<double> basis = gll_basis(2);
  double volume = 0;
  std::array<double, 6> areas{};
  for (GlobalId id = 0; id < mesh.element_count(); ++id) {
    const Element element = mesh.element(id);
    EXPECT_GT(quality_of(element).scaled_jacobian, in_bricks ? 0.28 : 0.3);
    for_each_volume_point(basis, element, [&](int, const Point&, double w) { volume += w; });
    for (int face = 0; face < 6; ++face) {
      if (element.boundary[face] == no_boundary) continue;
      for_each_face_point(basis, element, face, [&](int, const Point&, const Point& area) {
        areas.at(element.boundary[face]) += length(area);
      });
    }
  }
  EXPECT_NEAR(volume, 12 * 16 * 21, 1e-9);
  for (int face = 0; face < 6; ++face)
    EXPECT_NEAR(areas[face], (std::array{16 * 21, 12 * 21, 12 * 16}[face / 2]), 1e-9);
}

TEST_P(Coarsening, HasOneNodeAtEachPositionInAnyNumberOfBlocks) {
  for (const LayeredBox& plan : {coarsening(), coarsening({tunnel})}) {
    const LayeredMesh mesh(plan);
    const auto count = static_cast<int>(mesh.element_count());
    for (const int blocks : {1, 2, 7, 40, count - 1, count}) {
      std::vector<int> uses(count);
      std::set<std::array<long long, 3>> positions;
      std::size_t nodes = 0;
      for (int id = 0; id < blocks; ++id) {
        const Block block = make_block(mesh, 3, id, blocks);
        ASSERT_FALSE(block.elements.empty());
        nodes += block.first_shared() + std::ranges::count(owned_shared_nodes(block), 1);
        const std::vector<Point> of_node = node_positions(block);
        for (std::size_t e = 0; e < block.elements.size(); ++e) {
          ++uses[block.elements[e].id];
          for_each_volume_point(
              gll_basis(3), block.elements[e], [&](int p, const Point& x, double) {
                ASSERT_LT(length(x - of_node[block.nodes_of(e)[p]]), 1e-12);
                positions.insert({llround(1e6 * x.x), llround(1e6 * x.y), llround(1e6 * x.z)});
              });
        }
      }
      EXPECT_EQ(std::ranges::count(uses, 1), count) << blocks;
      EXPECT_EQ(nodes, positions.size()) << blocks;
    }
  }
}

/// By the divergence theorem, the integral of x·n over all the outer faces is thrice the volume.
TEST_P(Coarsening, ClosesItsCavitiesWithOuterFaces) {
  const LayeredMesh mesh(coarsening({tunnel, {{5, 5, 8}, {9, 12, 14}}}));
  const Basis<double> basis = gll_basis(2);
  double volume = 0;
  double flux = 0;
  for (GlobalId id = 0; id < mesh.element_count(); ++id) {
    const Element element = mesh.element(id);
    for_each_volume_point(basis, element, [&](int, const Point&, double w) { volume += w; });
    for (int face = 0; face < 6; ++face) {
      if (element.boundary[face] == no_boundary) continue;
      for_each_face_point(basis, element, face,
                          [&](int, const Point& x, const Point& area) { flux += dot(x, area); });
    }
  }
  EXPECT_LT(volume, 0.9 * 12 * 16 * 21);
  EXPECT_NEAR(flux, 3 * volume, 1e-8);
}

TEST_P(Coarsening, FindsEveryPointOfItsBox) {
  const LayeredMesh mesh(coarsening());
  for (int i = 0; i < 300; ++i) {
    const std::vector<Point> point{{i % 25 / 2.0, i % 17 * 1.0, i % 43 / 2.0}};
    EXPECT_TRUE(kinds_at(mesh, [](const Element&) { return 0; }, point)[0]) << i;
  }
}

TEST(LayeredMesh, GivesBlocksAboutEqualCostsWhereverTheCostsLie) {
  LayeredMesh mesh({"box", {{}, {64, 48, 20}, {64, 48, 20}}, {}, {12}});
  const auto cost_of = [&](GlobalId id) { return mesh.element(id).centre().x < 10 ? 20 : 5; };
  Runs costs;
  double total = 0;
  for (GlobalId id = 0; id < mesh.element_count(); ++id) {
    append(costs, {{id, id + 1}, cost_of(id)});
    total += cost_of(id);
  }
  mesh.set_costs(costs);
  for (const int blocks : {2, 7, 16}) {
    for (int block = 0; block < blocks; ++block) {
      double cost = 0;
      for (const GlobalId id : mesh.elements_of(block, blocks)) cost += cost_of(id);
      EXPECT_LT(cost, 1.1 * total / blocks) << block << " of " << blocks;
    }
  }
}

TEST(LayeredMesh, NumbersItsNodesAsABoxDoesUnlessItCoarsens) {
  const Box plain{{}, {1, 1, 1}, {5, 11, 3}};
  EXPECT_EQ(make_block(LayeredMesh({"box", plain}), 4, 0, 1).node_of_point,
            make_block(BoxMesh(plain), 4, 0, 1).node_of_point);
}

}  // namespace
}  // namespace starsem::mesh
