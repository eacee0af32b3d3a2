#include "miniapp/waves/kernels/planet_sums.hpp"

#include "mesh/geometry/quadrature.hpp"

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
template <class Real>
void add_solid(const Domain& domain, const mesh::Element& element, std::span<const LocalId> nodes,
               View<const GravityProducts<Real>> gravity, View<const Real> coriolis,
               const Slopes& slopes) {
  mesh::for_each_volume_point(domain.basis, element, [&](int p, const Point& x, double volume) {
    const double density = domain.problem.model(element, x).density;
    if (!coriolis.empty()) slopes.by_density[p] -= density * coriolis[nodes[p]];
    if (gravity.empty()) return;
    const double local = four_pi_g * density * density * gravity[p].rise;
    slopes.by_density[p] -= gravity[p].work + local;
    slopes.by_gravity[p] -= volume * (gravity[p].work - local);
  });
}

/// ψ is in proportion to 1/ρ, or under gravity to ρ. So is the load of a contact, which is a
/// sphere.
template <class Real>
void add_fluid(const Domain& domain, const mesh::Element& element, std::span<const LocalId> nodes,
               View<const Real> coriolis, View<const ContactProducts<Real>> contacts,
               const Slopes& slopes) {
  const Problem& problem = domain.problem;
  for (std::size_t p = 0; p < coriolis.size; ++p)
    slopes.by_density[p] += problem.gravity ? coriolis[p] : -coriolis[p];
  if (contacts.empty()) return;
  std::vector<double> outward_area(nodes.size());
  for_each_surface_point(
      domain, element, [](int boundary) { return boundary == mesh::no_boundary; },
      [&](int p, const Point& x, const Point& area) {
        if (contacts[nodes[p]].weight != 0) outward_area[p] += dot(area, x) / mesh::length(x);
      });
  mesh::for_each_volume_point(domain.basis, element, [&](int p, const Point& x, double volume) {
    if (outward_area[p] == 0) return;
    const double radius = mesh::length(x);
    const double load =
        problem.model(element, x).density * outward_area[p] / (problem.gravity(radius) * radius);
    const auto [coupling, weight] = contacts[nodes[p]];
    slopes.by_density[p] -= load * (double{coupling} + weight) / volume;
    slopes.by_gravity[p] -= load * weight;
  });
}

}  // namespace

template <class Real>
PlanetSums<Real>::PlanetSums(const Body<Real>& body) : body_(body) {
  if (has_gravity_ || rotates_) blocks_.resize(body.blocks().size());
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const BodyBlock<Real>& block = body.blocks()[b];
    body.submit_zeros(b, blocks_[b].coriolis, rotates_ ? block.solid.nodes() : 0);
    body.submit_zeros(b, blocks_[b].contacts, has_gravity_ ? 2 * block.fluid.nodes() : 0);
    blocks_[b].runs.resize(block.runs.size());
    for (std::size_t r = 0; r < block.runs.size(); ++r) {
      const bool is_fluid = block.runs[r].kind == Kind::fluid;
      if (is_fluid ? rotates_ : has_gravity_)
        body.submit_zeros(b, blocks_[b].runs[r], (is_fluid ? 1 : 2) * block.runs[r].points());
    }
  }
}

template <class Real>
void PlanetSums<Real>::submit_gravity(std::size_t b, const typename Snapshot<Real>::Block& forward,
                                      const typename Snapshot<Real>::Block& adjoint) {
  const BodyBlock<Real>& block = body_.blocks()[b];
  if (block.solid.nodes() == 0) return;
  body_.engine().graph().submit("kernel_gravity", block.place, [&, this, b](Task& task) {
    const auto u = task.read(forward.solid.field).template as<const Vec3<Real>>();
    const auto u_adjoint = task.read(adjoint.solid.field).template as<const Vec3<Real>>();
    for (std::size_t r = 0; r < block.runs.size(); ++r) {
      if (block.runs[r].kind == Kind::fluid) continue;
      task.run(gravity_,
               {block.runs[r].elements(task), task.read(block.runs[r].gravity), u, u_adjoint,
                task.modify(blocks_[b].runs[r]).template as<GravityProducts<Real>>()});
    }
    if (block.contacts.empty()) return;
    task.run(contact_,
             {task.read(block.contacts), u, u_adjoint, task.read(forward.fluid.acceleration),
              task.read(adjoint.fluid.acceleration),
              task.modify(blocks_[b].contacts).template as<ContactProducts<Real>>()});
  });
}

template <class Real>
void PlanetSums<Real>::submit_coriolis(std::size_t b, const typename Snapshot<Real>::Block& forward,
                                       const typename Snapshot<Real>::Block& adjoint,
                                       Wavefield<Real>& adjoint_field) {
  const BodyBlock<Real>& block = body_.blocks()[b];
  body_.engine().graph().submit("kernel_coriolis", block.place, [&, this, b](Task& task) {
    const typename Wavefield<Real>::Block& state = adjoint_field.block(b);
    const auto triples = [&](const Array<Real>& array) {
      return task.read(array).template as<const Vec3<Real>>();
    };
    if (block.solid.nodes() > 0) {
      task.run(solid_coriolis_, {triples(forward.solid.field), triples(state.solid.velocity),
                                 triples(adjoint.solid.acceleration), adjoint_field.spin(),
                                 adjoint_field.dt(), task.modify(blocks_[b].coriolis)});
    }
    for (std::size_t r = 0; r < block.runs.size(); ++r) {
      if (block.runs[r].kind != Kind::fluid) continue;
      task.run(fluid_coriolis_, {block.runs[r].elements(task), task.read(block.runs[r].material),
                                 task.read(state.coriolis[r]).template as<const Pair<Real>>(),
                                 adjoint_field.spin(), task.read(forward.fluid.acceleration),
                                 task.read(adjoint.fluid.field), task.modify(blocks_[b].runs[r])});
    }
  });
}

template <class Real>
void PlanetSums<Real>::submit_step(const Snapshot<Real>& forward, const Snapshot<Real>& adjoint,
                                   Wavefield<Real>& adjoint_field) {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    if (has_gravity_) submit_gravity(b, forward.blocks[b], adjoint.blocks[b]);
    if (adjoint_field.spin() != 0)
      submit_coriolis(b, forward.blocks[b], adjoint.blocks[b], adjoint_field);
  }
}

template <class Real>
PointValues PlanetSums<Real>::density_kernel(double weight) const {
  const std::size_t points = of_.basis.points_per_element();
  PointValues kernel(body_.blocks().size());
  PointValues by_gravity(kernel.size());
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    kernel[b].resize(points * of_.blocks[b].elements.size());
    by_gravity[b].resize(kernel[b].size());
    const std::vector<Real> coriolis = blocks_[b].coriolis.download();
    const std::vector<Real> contacts = blocks_[b].contacts.download();
    for (std::size_t r = 0; r < blocks_[b].runs.size(); ++r) {
      const ElementRun<Real>& run = body_.blocks()[b].runs[r];
      const std::vector<Real> sums = blocks_[b].runs[r].download();
      const std::size_t reals = sums.size() / run.shape.size();
      for (std::size_t e = run.first; e < run.first + run.shape.size(); ++e) {
        const View<const Real> own = view_of(sums).slice((e - run.first) * reals, reals);
        const Slopes slopes{{&kernel[b][e * points], points}, {&by_gravity[b][e * points], points}};
        if (run.kind == Kind::fluid) {
          add_fluid(of_, of_.blocks[b].elements[e], of_.nodes_of(b, e), own,
                    view_of(contacts).template as<const ContactProducts<Real>>(), slopes);
        } else {
          add_solid(of_, of_.blocks[b].elements[e], of_.nodes_of(b, e),
                    own.template as<const GravityProducts<Real>>(), view_of(coriolis), slopes);
        }
      }
    }
  }
  if (has_gravity_) add_attraction(kernel, of_, by_gravity);
  for (std::vector<double>& values : kernel) {
    for (double& value : values) value *= weight;
  }
  return kernel;
}

template <class Real>
void PlanetSums<Real>::exchange_with(Archive<Real> archive) {
  Array<Real> none;
  const auto of_runs = [&](Matter matter) {
    return [&, matter](std::size_t b, std::size_t r) -> auto& {
      return matter_of(body_.blocks()[b].runs[r].kind) == matter ? blocks_[b].runs[r] : none;
    };
  };
  if (has_gravity_) archive.at_points({"gravity_sums", 2}, of_runs(Matter::solid));
  if (has_gravity_ && of_.kinds.has(Matter::fluid)) {
    archive.at_nodes({"contact_sums", 2}, Matter::fluid,
                     [&](std::size_t b) -> auto& { return blocks_[b].contacts; });
  }
  if (rotates_) archive.at_points({"coriolis_sums", 1}, of_runs(Matter::fluid));
  if (rotates_ && of_.kinds.has(Matter::solid)) {
    archive.at_nodes({"coriolis_sums", 1}, Matter::solid,
                     [&](std::size_t b) -> auto& { return blocks_[b].coriolis; });
  }
}

template class PlanetSums<float>;
template class PlanetSums<double>;

}  // namespace starsem::waves
