#include "codelets/waves/boundaries/ocean.hpp"

#include "miniapp/waves/boundaries/standard.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {
namespace {

template <class Real>
struct Water {
  Vec3<Real> area;  ///< Σ W_s n
  Real mass;
};

/// B⁻¹ = (I − E)/M; or with rotation, across its axis, has 1/(M(1 + Ω²Δt²)) on the diagonal.
template <class Real>
codelets::OceanNode<Real> ocean_node(const Wavefield<Real>& field, std::size_t b, std::size_t node,
                                     const Water<Real>& water) {
  const Point area = cast<double>(water.area);
  const Point n = (1 / mesh::length(area)) * area;
  const double spin = field.spin;
  const double deflected = (1 - n.z * n.z) * spin * spin / (1 + spin * spin);
  const Sym3<double> damping = damping_factor(field.body, Matter::solid, b, node, field.options.dt);
  const double mobility = (1 - dot(n, damping * n) - deflected) / field.body.mass.solid[b][node];
  return {static_cast<LocalId>(node),
          cast<Real>(std::sqrt(water.mass / (1 + water.mass * mobility)) * n)};
}

template <class Real>
void add_ocean(Wavefield<Real>& field, const std::set<int>& faces,
               const std::function<double(const Point&)>& mass_per_area) {
  const Domain& domain = field.domain;
  const auto first_tracked = [&](std::size_t b) {
    return domain.nodes.solid[b].first_of_group[node_set::tracked];
  };
  std::vector<std::vector<Water<Real>>> waters(domain.blocks.size());
  for (std::size_t b = 0; b < waters.size(); ++b) {
    waters[b].resize(domain.nodes_from(node_set::tracked, Matter::solid, b));
    for_each_face_point(domain, b, Matter::solid, one_of(faces), [&](const FacePoint& at) {
      Water<Real>& water = waters[b][at.node - first_tracked(b)];
      water.area += cast<Real>(at.area);
      water.mass += static_cast<Real>(mass_per_area(at.position) * mesh::length(at.area));
    });
  }
  field.body.assemble(Matter::solid, waters);

  const auto load = domain.codelet<codelets::AddOcean<Real>>();
  for (std::size_t b = 0; b < waters.size(); ++b) {
    std::vector<codelets::OceanNode<Real>> wet;
    for (std::size_t i = 0; i < waters[b].size(); ++i) {
      if (waters[b][i].mass > 0)
        wet.push_back(ocean_node(field, b, first_tracked(b) + i, waters[b][i]));
    }
    if (wet.empty()) continue;
    field.solids[b].added_mass = [all = std::move(waters[b]),
                                  first = first_tracked(b)](std::size_t node) {
      if (node < first || all[node - first].mass == 0) return Sym3<double>{};
      const Point area = cast<double>(all[node - first].area);
      return (all[node - first].mass / dot(area, area)) * outer(area, area);
    };
    const auto& nodes = field.fields.declare("ocean", domain.engine.place_of(b), wet);
    field.add_at({}, stage::constrain, Matter::solid, b,
                 [load, &nodes, &solid = field.solids[b]](Task& task, const Step& /*step*/) {
                   task.run(load, {task.read(nodes), solid.update(task)});
                 });
  }
}

}  // namespace

Boundary ocean(std::set<int> faces, const std::function<double(const Point&)>& mass_per_area) {
  const auto term = [=](auto& field) { add_ocean(field, faces, mass_per_area); };
  return {.name = "ocean", .faces = std::move(faces), .term = term, .tracks_nodes = true};
}

}  // namespace starsem::waves
