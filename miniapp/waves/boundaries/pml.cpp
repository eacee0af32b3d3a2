// The back of a perfectly matched layer, and the layer's terms at nodes. Its forces belong to the
// rheologies.
#include "miniapp/waves/boundaries/registry.hpp"
#include "miniapp/waves/boundaries/standard.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {
namespace {

template <class Real, class Own>
void add_inertia(Wavefield<Real>& field, const std::deque<Own>& unknowns) {
  using Value = typename Own::Value;
  using Operation = codelets::PmlInertia<Real, Value>;
  const Domain& domain = field.domain;
  const auto inertia = domain.codelet<Operation>(domain.has(Own::matter));
  const auto convolution = domain.region.pml.convolution<Real>(field.options.dt);
  for (const Own& own : unknowns) {
    const auto& damping = *field.body.pml_damping[Own::matter][own.block];
    if (damping.empty()) continue;
    const std::size_t count = damping.size();
    const Extent extent = domain.at_pml_nodes(
        own.block, count,
        [&nodes = domain.nodes[Own::matter][own.block], count](LocalId node) -> std::int64_t {
          return nodes.of_node[node] - static_cast<std::int64_t>(nodes.node_count - count);
        });
    const auto declare = [&](const char* name, const Extent& over) {
      return &field.fields.template declare<Value>(
          std::string(Own::is_solid ? "pml_" : "fluid_pml_") + name, Role::state, over);
    };
    const std::array memory{declare("x", extent), declare("y", extent), declare("z", extent)};
    Field<Value>* slow_part = declare("slow_part", extent.only_if(Own::is_solid));
    // A node of a face has the memory variables of one axis.
    field.spared_bytes += 4 * static_cast<double>(memory[0]->bytes());
    const auto act = [=, &own, &damping, dt = field.dt](Task& task, const Step& step) {
      if (step.is_again) return;
      task.run(inertia,
               {convolution,
                task.read(damping),
                {task.modify(*memory[0]), task.modify(*memory[1]), task.modify(*memory[2])},
                task.modify(*slow_part),
                task.modify(own.impulse).last(count),
                task.read(own.inverse_mass).last(Own::is_solid ? 0 : count),
                task.read(own.velocity).last(count),
                dt});
    };
    field.add_at({}, stage::stretch, Own::matter, own.block, act, Operation::name);
  }
}

/// Declares memory variables for a block's contacts. The result hands them to a task.
template <class Real>
auto stretched_areas(Wavefield<Real>& field, std::size_t b, const char* name) {
  const Domain& domain = field.domain;
  const auto& contacts = *field.body.contacts[b];
  const auto& damping = *field.body.pml_damping.fluid[b];
  const auto contact_at = [nodes = contact_nodes(domain, b)](LocalId node) -> std::int64_t {
    const auto found = std::ranges::equal_range(nodes, node);
    return found.empty() ? -1 : found.begin() - nodes.begin();
  };
  auto& memory = field.fields.template declare<Directions<Vec3<Real>>>(
      name, Role::state, domain.at_pml_nodes(b, contacts.size(), contact_at));
  return [&, convolution = domain.region.pml.convolution<Real>(field.options.dt),
          first = static_cast<LocalId>(field.fluids[b].value.size() - damping.size())](Task& task) {
    return codelets::StretchedAreas<Real>{convolution, task.read(contacts), task.read(damping),
                                          first, task.modify(memory)};
  };
}

template <class Real>
void add_stretched_coupling(Wavefield<Real>& field) {
  const Domain& domain = field.domain;
  const auto to_fluid = domain.codelet<codelets::PmlCoupleFluid<Real>>();
  const auto to_solid = domain.codelet<codelets::PmlCoupleSolid<Real>>();
  for (std::size_t b = 0; b < domain.blocks.size(); ++b) {
    if (field.body.contacts[b]->empty() || field.body.pml_damping.fluid[b]->empty()) continue;
    const auto& solid = field.solids[b];
    const auto& fluid = field.fluids[b];
    field.add_at({}, stage::couple_fluid, Matter::fluid, b,
                 [&, to_fluid, areas = stretched_areas(field, b, "pml_flow")](
                     Task& task, const Step& /*step*/) {
                   task.run(to_fluid, {areas(task), task.read(solid.value),
                                       task.modify(fluid.impulse), field.dt});
                 });
    field.add_at({}, stage::couple_solid, Matter::solid, b,
                 [&, to_solid, areas = stretched_areas(field, b, "pml_load")](
                     Task& task, const Step& /*step*/) {
                   task.run(to_solid,
                            {areas(task), fluid.update(task), task.modify(solid.impulse)});
                 });
  }
}

const BoundaryRegistration pml_key({"pml", "behind a PML",
                                    [](const io::Entry& value, const ReadFaces& faces_of) {
                                      return pml_back(faces_of(value));
                                    }});

}  // namespace

Boundary pml_back(std::set<int> faces) {
  const auto term = [](auto& field) {
    if (field.options.omega) return;
    add_inertia(field, field.solids);
    add_inertia(field, field.fluids);
    add_stretched_coupling(field);
  };
  return {.name = "pml",
          .faces = std::move(faces),
          .holds_solid = true,
          .holds_fluid = true,
          .term = term};
}

}  // namespace starsem::waves
