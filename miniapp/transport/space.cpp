#include "miniapp/transport/space.hpp"

#include "mesh/geometry/gll.hpp"

namespace starsem::transport {

using workloads::array_on;
using workloads::converted;

template <class Real>
Space<Real>::Space(const runtime::Engine& where, const Problem& what)
    : engine(where),
      problem(what),
      basis_(cast<Real>(mesh::gll_basis(what.degree))),
      combine_(workloads::codelet_for<Combine>(where)) {
  const mesh::BoxMesh box(problem.box, problem.is_rippled ? mesh::ripple(problem.box) : nullptr);
  const auto count = static_cast<double>(box.element_count());
  const double points = count * basis_.points_per_element();
  const double nodes = count * std::pow(problem.degree, 3);
  cost = points / 125 * (problem.is_flow ? 100 : 10);
  workloads::require_memory(engine, problem, sizeof(Real) * (40 * nodes + 8 * points) + 20 * points,
                            60 * nodes + 80 * points + 400 * count);
  dealing = runtime::deal_blocks(engine, points / 125,
                                 1 + std::llround(points) / (mesh::max_block_points / 2),
                                 box.element_count());
  const int rank = engine.world().rank();
  for (int id = dealing.first_block(rank); id < dealing.first_block(rank + 1); ++id) {
    const runtime::Place place = engine.place_of(pieces.size());
    const Piece& piece = pieces.emplace_back(problem, box, id, dealing.blocks);
    std::vector<Hexahedron<Real>> shapes(piece.elements.size());
    for (std::size_t e = 0; e < shapes.size(); ++e) {
      const auto numbers =
          View<const Hexahedron<double>>{&piece.elements[e].shape, 1}.as<const double>();
      std::ranges::copy(numbers, view_of(shapes).slice(e, 1).template as<Real>().data);
    }
    shapes_.push_back(array_on(place, shapes));
    node_of_point_.push_back(array_on(place, piece.node_of_point));
    own_mass.push_back(array_on(place, converted<Real>(piece.own_mass)));
    mass.push_back(array_on(place, converted<Real>(piece.own_mass)));
    stiffness_diagonal.push_back(array_on(place, converted<Real>(piece.own_diagonal)));
  }
  if (dealing.blocks > 1) {
    const mesh::HaloPlan plan = mesh::plan_halo(pieces, dealing);
    const auto codelet = workloads::codelet_for<Assemble<Real>>(engine);
    scalars_ = std::make_unique<runtime::Halo<Real>>(engine, plan, codelet, 1, 1);
    if (problem.is_flow)
      vectors_ = std::make_unique<runtime::Halo<Real>>(engine, plan, codelet, 3, 4);
  }
  submit_assembly(mass);
  submit_assembly(stiffness_diagonal);
  for (std::size_t b = 0; b < pieces.size(); ++b) {
    std::vector<Real> parts = mass[b].download();
    std::vector<Real> is_free(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      is_free[i] = pieces[b].dirichlet_face[i] == mesh::no_boundary ? 1 : 0;
      parts[i] = is_free[i] * static_cast<Real>(pieces[b].own_mass[i]) / parts[i];
    }
    mask.push_back(array_on(engine.place_of(b), is_free));
    share.push_back(array_on(engine.place_of(b), parts));
  }
}

template <class Real>
auto Space<Real>::zeros(int per_node) const -> Field {
  Field field;
  for (std::size_t b = 0; b < pieces.size(); ++b)
    field.push_back(
        array_on(engine.place_of(b), std::vector<Real>(per_node * pieces[b].node_count)));
  return field;
}

template <class Real>
void Space<Real>::upload(Field& field,
                         const std::function<std::vector<double>(const Piece&)>& values) const {
  engine.world().together([&] {
    for (std::size_t b = 0; b < pieces.size(); ++b)
      field[b].upload(converted<Real>(values(pieces[b])));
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
  submit("assemble", [=, this, &field](Task& task, std::size_t b) {
    halo->publish(task, b, task.read(field[b]).last(stride * pieces[b].shared_ids.size()));
  });
  halo->exchange();
  submit("assemble", [=, this, &field](Task& task, std::size_t b) {
    halo->assemble(task, b, task.modify(field[b]).last(stride * pieces[b].shared_ids.size()));
  });
}

template class Space<float>;
template class Space<double>;

}  // namespace starsem::transport
