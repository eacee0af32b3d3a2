#include <gtest/gtest.h>

#include <set>

#include "mesh/blocks/block.hpp"
#include "mesh/generators/listed_box.hpp"
#include "mesh/generators/listed_mesh.hpp"
#include "mesh/geometry/quadrature.hpp"

namespace starsem::mesh {
namespace {

/// What the forces gain from.
struct Regularity {
  std::size_t meeting = 0;      ///< elements whose face ξ = −1 is the last one's ξ = 1
  std::size_t whole_cubes = 0;  ///< elements whose nodes off their low faces are numbered in a row
  std::size_t patterns = 0;     ///< lists of node numbers that differ by more than a constant
};

Regularity regularity_of(const Mesh& mesh) {
  const Block block = make_block(mesh, 4, 0, 1);
  Regularity found;
  std::set<std::vector<LocalId>> patterns;
  for (std::size_t e = 0; e < block.elements.size(); ++e) {
    const std::span<const LocalId> nodes = block.nodes_of(e);
    bool meets = e > 0;
    bool is_cube = true;
    std::vector<LocalId> pattern;
    LocalId next = nodes[31];
    for_each_point(4, [&](int point, int i, int j, int k) {
      if (i == 0) meets = meets && block.nodes_of(e - 1)[point + 4] == nodes[point];
      if (i * j * k > 0) is_cube = is_cube && nodes[point] == next++;
      pattern.push_back(nodes[point] - nodes[0]);
    });
    found.meeting += meets ? 1 : 0;
    found.whole_cubes += is_cube ? 1 : 0;
    patterns.insert(pattern);
  }
  found.patterns = patterns.size();
  return found;
}

TEST(Alignment, MakesAShuffledAndTurnedBoxAsRegularAsAGeneratedOne) {
  const Box cube{{}, {16, 16, 16}, {16, 16, 16}};
  const Regularity read = regularity_of(ListedMesh(list_box(cube, {}, ListingStyle::shuffled)));
  EXPECT_EQ(read.meeting, 15 * 16 * 16);
  EXPECT_EQ(read.whole_cubes, 16 * 16 * 16);
  EXPECT_EQ(read.patterns, regularity_of(BoxMesh(cube)).patterns);
}

TEST(Alignment, LaysTheLinesAlongTheLongestSide) {
  const Box slab{{}, {2, 9, 3}, {2, 9, 3}};
  EXPECT_EQ(regularity_of(ListedMesh(list_box(slab, {}, ListingStyle::shuffled))).meeting,
            2 * 8 * 3);
}

/// Three grids of side³ elements round one edge, which no numbering makes into one grid.
Listing three_sectors(int side) {
  Listing listing;
  std::map<std::array<int, 3>, VertexId> vertices;
  const std::array<std::array<int, 2>, 4> rays{{{2, 0}, {-1, 2}, {-1, -2}, {2, 0}}};
  for (int sector = 0; sector < 3; ++sector) {
    const auto [a, b] = std::pair(rays[sector], rays[sector + 1]);
    for_each_point(side - 1, [&](int point, int i, int j, int k) {
      Listing::Cell& cell = listing.cells.emplace_back(Listing::Cell{point, {}});
      for (int corner = 0; corner < 8; ++corner) {
        const int old = Turn::numbered(point * 7 % Turn::count).old_place(corner, 2);
        const auto [u, v] = std::pair(i + old % 2, j + old / 2 % 2);
        const std::array x{u * a[0] + v * b[0], u * a[1] + v * b[1], k + old / 4};
        const auto [found, is_new] = vertices.try_emplace(x, vertices.size());
        if (is_new) listing.vertices.push_back(cast<double>(Vec3<int>{x[0], x[1], x[2]}));
        cell.corners[corner] = found->second;
      }
    });
  }
  return listing;
}

TEST(Alignment, FindsTheLinesOfAMeshThatIsStructuredOnlyInParts) {
  constexpr int elements = 3 * 8 * 8 * 8;
  const Regularity read = regularity_of(ListedMesh(three_sectors(8)));
  EXPECT_GE(read.meeting, elements * 7 / 8);
  EXPECT_GE(read.whole_cubes, elements * 3 / 4);
}

TEST(Turns, MoveNoPointOfACurvedElementAndKeepItsVolume) {
  const Box box{{}, {3, 3, 3}, {3, 3, 3}};
  const Listing listing = list_box(box, ripple(box), ListingStyle::curved);
  const Basis<double> basis = gll_basis(3);
  for (const Curvature* curve :
       {listing.element(13).curve, static_cast<const Curvature*>(nullptr)}) {
    Element element = listing.element(13);
    element.curve = curve;
    std::vector<std::pair<Point, double>> points;
    for_each_volume_point(basis, element, [&](int /*point*/, const Point& x, double volume) {
      points.emplace_back(x, volume);
    });
    std::set<std::pair<int, int>> seen;
    for (int number = 0; number < Turn::count; ++number) {
      const Turn turn = Turn::numbered(number);
      seen.emplace(turn.old_place(0, 2), turn.old_place(1, 2));
      for_each_volume_point(
          basis, element.turned(turn), [&](int point, const Point& x, double volume) {
            const auto& [place, size] = points[turn.old_place(point, basis.size())];
            EXPECT_LT(length(x - place), 1e-14);
            EXPECT_NEAR(volume, size, 1e-15);
          });
    }
    EXPECT_EQ(seen.size(), 24);
  }
}

}  // namespace
}  // namespace starsem::mesh
