#include "miniapp/transport/space.hpp"

namespace starsem::transport {

template <class Real>
Space<Real>::Space(workloads::Blocks& where, const Problem& what) : blocks(where), problem(what) {
  shapes_ = blocks.constant<Hexahedron<Real>>("shapes", [this](std::size_t b) {
    std::vector<Hexahedron<Real>> shapes(pieces[b].elements.size());
    for (std::size_t e = 0; e < shapes.size(); ++e) {
      const auto numbers =
          View<const Hexahedron<double>>{&pieces[b].elements[e].shape, 1}.as<const double>();
      std::ranges::copy(numbers, view_of(shapes).slice(e, 1).template as<Real>().data);
    }
    return shapes;
  });
  if (blocks.dealing.blocks == 1) return;
  const mesh::HaloPlan plan = mesh::plan_halo(pieces, blocks.dealing);
  const auto codelet = blocks.codelet<Assemble<Real>>();
  scalars_ = std::make_unique<runtime::Halo<Real>>(blocks.engine, plan, codelet, 1, 1);
  if (problem.is_flow)
    vectors_ = std::make_unique<runtime::Halo<Real>>(blocks.engine, plan, codelet, 3, 4);
}

template <class Real>
void Space<Real>::prepare() {
  submit_assembly(mass);
  submit_assembly(stiffness_diagonal);
  for (std::size_t b = 0; b < pieces.size(); ++b) {
    std::vector<Real> parts = mass[b].download();
    std::vector<Real> is_free(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      is_free[i] = pieces[b].dirichlet_face[i] == mesh::no_boundary ? 1 : 0;
      parts[i] = is_free[i] * static_cast<Real>(pieces[b].own_mass[i]) / parts[i];
    }
    mask[b].upload(is_free);
    share[b].upload(parts);
  }
}

template <class Real>
auto Space<Real>::declare(const std::string& name, Role role, int per_node) const -> Field {
  return blocks.declare<Real>(name, role,
                              [&](std::size_t b) { return per_node * pieces[b].node_count; });
}

template <class Real>
auto Space<Real>::declare_saved(const std::string& name) const -> Field {
  const auto for_each = [this](std::size_t b, const runtime::Extent::Visit& visit) {
    for (std::size_t e = 0; e < pieces[b].elements.size(); ++e) {
      const std::span<const LocalId> nodes = pieces[b].nodes_of(e);
      visit(pieces[b].elements[e].id, std::vector<std::int64_t>(nodes.begin(), nodes.end()));
    }
  };
  const workloads::Layout layout{static_cast<std::size_t>(problem.elements()),
                                 static_cast<std::size_t>(basis_.points_per_element()), for_each};
  return blocks.declare<Real>(
      "point_" + name, Role::state, [&](std::size_t b) { return pieces[b].node_count; }, layout);
}

template <class Real>
void Space<Real>::upload(Field& field,
                         const std::function<std::vector<double>(const Piece&)>& values) const {
  blocks.engine.world().together([&] {
    for (std::size_t b = 0; b < pieces.size(); ++b)
      field[b].upload(workloads::converted<Real>(values(pieces[b])));
  });
}

template <class Real>
void Space<Real>::combine(Task& task, std::size_t b, Combine operation) const {
  operation.nodes = pieces[b].node_count;
  task.run(combine_, operation);
}

template <class Real>
void Space<Real>::publish(Task& task, std::size_t b, const Field& field) {
  if (scalars_) scalars_->publish(task, b, task.read(field[b]).last(pieces[b].shared_ids.size()));
}

template <class Real>
void Space<Real>::exchange() {
  if (scalars_) scalars_->exchange();
}

template <class Real>
void Space<Real>::assemble(Task& task, std::size_t b, Field& field) {
  if (scalars_)
    scalars_->assemble(task, b, task.modify(field[b]).last(pieces[b].shared_ids.size()));
}

template <class Real>
void Space<Real>::submit_assembly(Field& field, int stride) {
  runtime::Halo<Real>* halo = (stride == 1 ? scalars_ : vectors_).get();
  if (halo == nullptr) return;
  blocks.submit("assemble", [=, this, &field](Task& task, std::size_t b) {
    halo->publish(task, b, task.read(field[b]).last(stride * pieces[b].shared_ids.size()));
  });
  halo->exchange();
  blocks.submit("assemble", [=, this, &field](Task& task, std::size_t b) {
    halo->assemble(task, b, task.modify(field[b]).last(stride * pieces[b].shared_ids.size()));
  });
}

template class Space<float>;
template class Space<double>;

}  // namespace starsem::transport
