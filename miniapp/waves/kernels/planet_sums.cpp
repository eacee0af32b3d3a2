// What gravity and rotation add to the density's kernel.
#include "codelets/waves/kernels/planet.hpp"
#include "mesh/geometry/quadrature.hpp"
#include "miniapp/waves/kernels/kernel_sums.hpp"

namespace starsem::waves {
namespace {

using codelets::ContactProducts;
using codelets::GravityProducts;

/// The derivatives of Ψ at the points of one element.
struct Slopes {
  std::span<double> by_density;  ///< per volume, by ln ρ with g held fixed
  std::span<double> by_gravity;  ///< by ln g
};

/// Gravity's work is in proportion to ρg, but for its term 4πGρ² u_r† u_r.
void add_solid(const Domain& domain, std::size_t b, std::size_t e,
               View<const GravityProducts<double>> gravity, View<const double> coriolis,
               const Slopes& slopes) {
  const std::vector<LocalId> nodes = domain.nodes_of(b, e);
  const mesh::Element& element = domain.blocks[b].elements[e];
  mesh::for_each_volume_point(domain.basis, element, [&](int p, const Point& x, double volume) {
    const double density = domain.medium(b, e, p, x).density;
    if (!coriolis.empty()) slopes.by_density[p] -= density * coriolis[nodes[p]];
    if (gravity.empty()) return;
    const double local = four_pi_g * density * density * gravity[p].rise;
    slopes.by_density[p] -= gravity[p].work + local;
    slopes.by_gravity[p] -= volume * (gravity[p].work - local);
  });
}

/// ψ is in proportion to 1/ρ, or under gravity to ρ. So is the load of a contact, which is a
/// sphere.
void add_fluid(const Domain& domain, std::size_t b, std::size_t e, View<const double> coriolis,
               View<const ContactProducts<double>> contacts, const Slopes& slopes) {
  const Region& region = domain.region;
  for (std::size_t p = 0; p < coriolis.size; ++p)
    slopes.by_density[p] += region.gravity ? coriolis[p] : -coriolis[p];
  if (contacts.empty()) return;
  const std::vector<LocalId> nodes = domain.nodes_of(b, e);
  const mesh::Element& element = domain.blocks[b].elements[e];
  std::vector<double> outward_area(nodes.size());
  for (int face = 0; face < 6; ++face) {
    if (element.boundary[face] != mesh::no_boundary) continue;
    mesh::for_each_face_point(domain.basis, element, face,
                              [&](int p, const Point& x, const Point& area) {
                                if (contacts[nodes[p]].weight != 0)
                                  outward_area[p] += dot(area, x) / mesh::length(x);
                              });
  }
  mesh::for_each_volume_point(domain.basis, element, [&](int p, const Point& x, double volume) {
    if (outward_area[p] == 0) return;
    const double radius = mesh::length(x);
    const double load =
        domain.medium(b, e, p, x).density * outward_area[p] / (region.gravity(radius) * radius);
    const auto [coupling, weight] = contacts[nodes[p]];
    slopes.by_density[p] -= load * (coupling + weight) / volume;
    slopes.by_gravity[p] -= load * weight;
  });
}

}  // namespace

template <class Real>
void KernelSums<Real>::add_gravity() {
  const auto in_volume = domain_.codelet<codelets::KernelGravity<Real>>();
  const auto at_contacts = domain_.codelet<codelets::KernelContact<Real>>();
  const Body<Real>& body = forward_.body;
  for (const auto& material : body.materials) {
    const Cells<Real>& cells = material->cells;
    const Group& group = cells.group;
    if (group.matter() != Matter::solid) continue;
    const auto& gravity = body.constants.template find<Pair<Real>>("gravity", group.index);
    auto& sums = declare<GravityProducts<Real>>("gravity_sums", domain_.at_points(group));
    add(group.block, "kernel_gravity", [&, this, in_volume](Task& task, const Meeting& at) {
      task.run(in_volume, {cells.elements(task), task.read(gravity),
                           task.read(at.forward[forward_.solids[group.block].saved_value]),
                           task.read(adjoint_.solids[group.block].value), task.modify(sums)});
    });
  }
  for (std::size_t b = 0; b < domain_.blocks.size(); ++b) {
    auto& sums = declare<ContactProducts<Real>>("contact_sums", domain_.at_nodes(Matter::fluid, b));
    if (body.contacts[b]->empty()) continue;
    add(b, "kernel_gravity", [&, this, at_contacts, b](Task& task, const Meeting& at) {
      task.run(at_contacts,
               {task.read(*body.contacts[b]), task.read(at.forward[forward_.solids[b].saved_value]),
                task.read(adjoint_.solids[b].value),
                task.read(at.forward[forward_.fluids[b].saved_acceleration]),
                task.read(at.adjoint[adjoint_.fluids[b].saved_acceleration]), task.modify(sums)});
    });
  }
}

template <class Real>
void KernelSums<Real>::add_rotation() {
  const auto in_solid = domain_.codelet<codelets::KernelCoriolisSolid<Real>>();
  const auto in_fluid = domain_.codelet<codelets::KernelCoriolisFluid<Real>>();
  for (const auto& own : adjoint_.solids) {
    if (own.value.empty()) continue;
    auto& sums = declare<Real>("coriolis_sums", domain_.at_nodes(Matter::solid, own.block));
    add(
        own.block, "kernel_coriolis",
        [&, this, in_solid](Task& task, const Meeting& at) {
          task.run(in_solid,
                   {task.read(at.forward[forward_.solids[own.block].saved_value]),
                    task.read(own.velocity), task.read(at.adjoint[own.saved_acceleration]),
                    adjoint_.spin, adjoint_.dt, task.modify(sums)});
        },
        Moment::after_update);
  }
  for (const auto& material : forward_.body.materials) {
    const Cells<Real>& cells = material->cells;
    const Group& group = cells.group;
    if (group.matter() != Matter::fluid) continue;
    const auto& stiffness = forward_.body.constants.template find<Real>("stiffness", group.index);
    const auto& coriolis = adjoint_.fields.template find<Pair<Real>>("coriolis", group.index);
    auto& sums = declare<Real>("fluid_coriolis_sums", domain_.at_points(group));
    add(
        group.block, "kernel_coriolis",
        [&, this, in_fluid](Task& task, const Meeting& at) {
          task.run(
              in_fluid,
              {cells.elements(task), task.read(stiffness), task.read(coriolis), adjoint_.spin,
               task.read(at.forward[forward_.fluids[group.block].saved_acceleration]),
               task.read(at.adjoint[adjoint_.fluids[group.block].saved_value]), task.modify(sums)});
        },
        Moment::after_update);
  }
}

/// Each step has that weight. All ranks call it.
template <class Real>
PointValues KernelSums<Real>::planet_kernel(double weight) const {
  const std::size_t points = domain_.basis.points_per_element();
  PointValues kernel(domain_.blocks.size());
  if (!domain_.region.gravity && domain_.region.rotation == 0) return kernel;
  PointValues by_gravity(kernel.size());
  for (const Group& group : domain_.groups) {
    const std::size_t b = group.block;
    kernel[b].resize(points * domain_.blocks[b].elements.size());
    by_gravity[b].resize(kernel[b].size());
    const bool is_fluid = group.matter() == Matter::fluid;
    const std::vector<double> sums =
        reals_of(is_fluid ? "fluid_coriolis_sums" : "gravity_sums", group.index);
    const std::vector<double> at_nodes = reals_of(is_fluid ? "contact_sums" : "coriolis_sums", b);
    const std::size_t reals = sums.size() / group.size;
    for (std::size_t e = group.first; e < group.first + group.size; ++e) {
      const View<const double> own = view_of(sums).slice((e - group.first) * reals, reals);
      const Slopes slopes{{&kernel[b][e * points], points}, {&by_gravity[b][e * points], points}};
      if (is_fluid) {
        add_fluid(domain_, b, e, own, view_of(at_nodes).as<const ContactProducts<double>>(),
                  slopes);
      } else {
        add_solid(domain_, b, e, own.as<const GravityProducts<double>>(), view_of(at_nodes),
                  slopes);
      }
    }
  }
  if (domain_.region.gravity) add_attraction(kernel, domain_, by_gravity);
  for (std::vector<double>& values : kernel) {
    for (double& value : values) value *= weight;
  }
  return kernel;
}

#define STARSEM_PLANET_SUMS_OF(Real)              \
  template void KernelSums<Real>::add_gravity();  \
  template void KernelSums<Real>::add_rotation(); \
  template PointValues KernelSums<Real>::planet_kernel(double) const

STARSEM_PLANET_SUMS_OF(float);
STARSEM_PLANET_SUMS_OF(double);

}  // namespace starsem::waves
