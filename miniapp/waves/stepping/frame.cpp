#include "miniapp/waves/stepping/frame.hpp"

#include "codelets/elements/element_point.hpp"
#include "codelets/elements/strain.hpp"
#include "codelets/waves/force/curved_fluid.hpp"

namespace starsem::waves {

std::vector<codelets::Sample<double>> Frame::samples(const Domain& domain, std::size_t block,
                                                     std::size_t element,
                                                     std::span<const LocalId> places,
                                                     std::span<const int> points) const {
  const Matter matter = domain.matter_of(block, element);
  const Motion& motion = blocks[block][matter];
  const auto field = [&](int order) { return view_of(motion[order]).as<const Point>(); };
  std::vector<codelets::Sample<double>> all(points.size());
  for (std::size_t order = 0; order < motion.size() && matter == Matter::solid; ++order) {
    using Sample = codelets::Sample<double>;
    const auto member =
        std::array{&Sample::displacement, &Sample::velocity, &Sample::acceleration}[order];
    for (std::size_t p = 0; p < points.size() && !motion[order].empty(); ++p)
      all[p].*member = field(static_cast<int>(order))[places[points[p]]];
  }
  if (!needs_whole_elements(matter, channels)) return all;

  const mesh::Element& cell = domain.blocks[block].elements[element];
  const Group& group = domain.group_of(block, element);
  const Elements<double> one{domain.basis, {places.data(), places.size()}, {&cell.shape, 1}};
  const int n = domain.basis.size();
  for (std::size_t p = 0; p < points.size(); ++p) {
    const int point = points[p];
    const Point r{domain.basis.point[point % n], domain.basis.point[point / n % n],
                  domain.basis.point[point / n / n]};
    const codelets::ElementPoint<double> at(one, point);
    const Metric<double> m = cell.metric(r);
    const Point x = cell.position(r);
    const Medium medium = domain.medium(block, element, point, x);
    if (matter == Matter::solid) {
      const Sym3<double> strain =
          (1 / m.jacobian) * codelets::scaled_strain(m, at.derivatives(field(0)));
      all[p].strain = strain;
      all[p].pressure = -medium.kappa * trace(strain) - dot(medium.anisotropic_bulk(), strain);
      continue;
    }
    const double c = domain.region.fluid_weight(medium);
    const auto gradient = [&](int order) {
      const Directions<double> d = at.derivatives(motion[order]);
      return (c / (m.jacobian * medium.density)) * scaled_gradient(m, d.xi, d.eta, d.zeta);
    };
    Point s = gradient(0);
    const Point rotation{0, 0, domain.region.rotation};
    if (!coriolis[group.index].empty()) {
      // The opposite spin takes what was kept for the next step back to this step's ψ.
      const PointInRun in_group{element - group.first, point, static_cast<int>(places.size())};
      Pair<double> kept =
          view_of(coriolis[group.index]).as<const Pair<double>>()[in_group.index(0, 1)];
      s = c * s;
      codelets::add_coriolis(s, kept, -rotation.z * dt);
      s = (1 / c) * s;
    }
    const Point velocity = gradient(1) - 2.0 * cross(rotation, s);
    const auto& gravity = domain.region.gravity;
    const double rise = gravity ? gravity(mesh::length(x)) * dot(x, s) : 0;
    const double pressure = -c * (motion[2][places[point]] + rise);
    all[p] = {s, velocity, gradient(2) - 2.0 * cross(rotation, velocity),
              isotropic(-pressure / (3 * medium.kappa)), pressure};
  }
  return all;
}

}  // namespace starsem::waves
