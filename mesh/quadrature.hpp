// The points of an element, with their weights in volume and surface integrals.
#pragma once

#include "mesh/gll.hpp"
#include "mesh/mesh.hpp"

namespace starsem::mesh {

/// Calls visit(point, position, W) for each point of an element.
template <class Visit>
void for_each_volume_point(const Basis<double>& basis, const Hexahedron<double>& shape,
                           const Visit& visit) {
  for_each_point(basis.degree, [&](int point, int i, int j, int k) {
    const Point r{basis.point[i], basis.point[j], basis.point[k]};
    visit(point, position(shape, r.x, r.y, r.z),
          basis.weight[i] * basis.weight[j] * basis.weight[k] *
              metric(shape, r.x, r.y, r.z).jacobian);
  });
}

/// Calls visit(point, position, W_s n) for each point of a face; n is the outward unit normal.
template <class Visit>
void for_each_face_point(const Basis<double>& basis, const Hexahedron<double>& shape, int face,
                         const Visit& visit) {
  const int axis = face / 2;
  const int end = face % 2 * basis.degree;
  for_each_point(basis.degree, [&](int point, int i, int j, int k) {
    if (std::array{i, j, k}[axis] != end) return;
    const Point r{basis.point[i], basis.point[j], basis.point[k]};
    const Frame<double> cofactor = metric(shape, r.x, r.y, r.z).cofactor;
    const double weight = basis.weight[i] * basis.weight[j] * basis.weight[k] / basis.weight[end];
    visit(point, position(shape, r.x, r.y, r.z),
          (weight * basis.point[end]) * std::array{cofactor.xi, cofactor.eta, cofactor.zeta}[axis]);
  });
}

}  // namespace starsem::mesh
