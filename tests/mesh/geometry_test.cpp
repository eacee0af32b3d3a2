#include <gtest/gtest.h>

#include "mesh/blocks/locate.hpp"
#include "mesh/geometry/quadrature.hpp"
#include "mesh/geometry/quality.hpp"
#include "tests/mesh/turned_mesh.hpp"

namespace starsem::mesh {
namespace {

const Box offset_box{{-1, 2, 3}, {4, 6, 3}, {4, 3, 3}, {}};

TEST(Gll, DegreeFourHasThePublishedPointsAndWeights) {
  const Basis<double> basis = gll_basis(4);
  EXPECT_DOUBLE_EQ(basis.point[3], std::sqrt(3.0 / 7));
  EXPECT_DOUBLE_EQ(basis.weight[2], 32.0 / 45);
  EXPECT_NEAR(basis.weight[3], 49.0 / 90, 1e-15);
  EXPECT_DOUBLE_EQ(basis.weight[4], 0.1);
}

TEST(Gll, EveryDegreeDifferentiatesAndIntegratesItsPolynomialsExactly) {
  for (int degree = 1; degree <= max_degree; ++degree) {
    const Basis<double> basis = gll_basis(degree);
    const Lagrange at = lagrange_at(basis, 0.3);
    double integral = 0;
    double value = 0;
    double slope = 0;
    for (int i = 0; i <= degree; ++i) {
      integral += basis.weight[i] * std::pow(basis.point[i], 2 * degree - 2);
      value += at.value[i] * std::pow(basis.point[i], degree);
      slope += at.slope[i] * std::pow(basis.point[i], degree);
    }
    EXPECT_NEAR(integral, 2.0 / (2 * degree - 1), 1e-14);
    EXPECT_NEAR(value, std::pow(0.3, degree), 1e-14);
    EXPECT_NEAR(slope, degree * std::pow(0.3, degree - 1), 1e-13);
  }
}

TEST(Quadrature, DeformedElementsFillTheBoxAndCoverItsTop) {
  const TurnedMesh mesh(offset_box);
  const Basis<double> basis = gll_basis(3);
  double volume = 0;
  Point top{};
  for (GlobalId id = 0; id < mesh.element_count(); ++id) {
    const Element element = mesh.element(id);
    for_each_volume_point(basis, element, [&](int, const Point&, double w) { volume += w; });
    for (int face = 0; face < 6; ++face) {
      if (element.boundary[face] != 5) continue;
      for_each_face_point(basis, element, face,
                          [&](int, const Point&, const Point& area) { top += area; });
    }
  }
  EXPECT_NEAR(volume, 4 * 6 * 3, 1e-11);
  EXPECT_NEAR(length(top - Point{0, 0, 4 * 6}), 0, 1e-12);
}

TEST(Quality, AShearOfFortyFiveDegreesHasTheCosineAsItsScaledJacobian) {
  Hexahedron<double> shape{};
  shape.xi = {1, 0, 0};
  shape.eta = {1, 1, 0};
  shape.zeta = {0, 0, 3};
  const Quality quality = quality_of({0, shape, {}});
  EXPECT_DOUBLE_EQ(quality.scaled_jacobian, std::sqrt(0.5));
  EXPECT_DOUBLE_EQ(quality.shortest_edge, 2);
  EXPECT_DOUBLE_EQ(quality.longest_edge, 6);
}

TEST(Locate, FindsPointsInsideAndOnTheSurfaceButNotOutside) {
  const std::vector blocks{make_block(TurnedMesh(offset_box), 2, 0, 1)};
  const std::vector<Point> points{{0.3, 4.9, 4.2}, {3, 8, 6}, {1, 5, 6}, {1, 5, 6.001}};
  const auto found = locate(blocks, points);
  for (int p = 0; p < 3; ++p) {
    ASSERT_TRUE(found[p]);
    const Location location = found[p].value_or(Location{});
    const auto [xi, eta, zeta] = location.reference;
    const Point back = position(blocks[0].elements[location.element].shape, xi, eta, zeta);
    EXPECT_LT(length(back - points[p]), 1e-10);
  }
  EXPECT_FALSE(found[3]);
}

}  // namespace
}  // namespace starsem::mesh
