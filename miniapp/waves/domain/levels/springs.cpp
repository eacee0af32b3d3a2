#include "miniapp/waves/domain/levels/springs.hpp"

#include <numeric>

#include "miniapp/waves/domain/material.hpp"

namespace starsem::waves {
namespace {

/// The strain energy of c′ is at most its norm times ε : ε.
Moduli<double> bounding_moduli(const Region& region, const Medium& medium) {
  double square = 0;
  if (medium.anisotropy) {
    for_each_entry([&](int entry, int i, int j) {
      square += (i == j ? 1 : 2) * (i < 3 ? 1 : 2) * (j < 3 ? 1 : 2) *
                std::pow(medium.anisotropy->remainder[entry], 2);
    });
  }
  const auto [kappa, mu] = region.attenuation.unrelaxed(medium);
  return {kappa + std::sqrt(square) / 3, mu + std::sqrt(square) / 2};
}

}  // namespace

template <class Real>
Springs<Real>::Springs(const Domain& domain, std::size_t block,
                       std::span<const LocalId> of_elements)
    : basis(cast<Real>(domain.basis)),
      matter(domain.matter_of(block, of_elements[0])),
      is_curved(domain.group_of(block, of_elements[0]).is_curved) {
  const std::size_t count = of_elements.size();
  const int points = basis.points_per_element();
  const bool is_solid = matter == Matter::solid;
  node_of_point.resize(count * points);
  std::iota(node_of_point.begin(), node_of_point.end(), 0);
  shape.resize(count);
  metrics.assign(is_curved ? count * metric_planes * plane_size(points) : 0, {});
  stiffness.assign(count * (is_solid ? 2 * points : is_curved ? plane_size(points) : points), 0);
  mass.resize(count * points);
  const auto fill = [&](std::size_t first, std::size_t end) {
    std::vector<Medium> media(points);
    std::vector<double> volumes(points);
    for (std::size_t e = first; e < end; ++e) {
      store_geometry(domain, domain.blocks[block].elements[of_elements[e]], e, view_of(shape),
                     view_of(metrics));
      domain.sample(domain.group_of(block, of_elements[e]), of_elements[e], media, volumes);
      for (PointInRun at{e, 0, points}; at.point < points; ++at.point) {
        const Medium& medium = media[at.point];
        mass[at.index()] = static_cast<Real>(volumes[at.point] * domain.region.inertia(medium));
        if (is_solid) {
          const auto [kappa, mu] = bounding_moduli(domain.region, medium);
          stiffness[2 * at.index()] = static_cast<Real>(kappa);
          stiffness[2 * at.index() + 1] = static_cast<Real>(mu);
        } else {
          stiffness[is_curved ? at.index(0, 1) : at.index()] =
              static_cast<Real>(domain.region.fluid_stiffness(medium));
        }
      }
    }
  };
  mesh::in_parallel(count, fill, /*least_worth_a_thread=*/256);
}

template struct Springs<float>;
template struct Springs<double>;

}  // namespace starsem::waves
