// The spectral elements of a box, on this rank's workers.
#pragma once

#include "codelets/transport/nodal.hpp"
#include "mesh/geometry/gll.hpp"
#include "miniapp/transport/piece.hpp"

namespace starsem::transport {

using runtime::Codelet;
using runtime::Role;
using runtime::Task;
using workloads::PerBlock;

template <class Real>
class Space {
 public:
  using Field = PerBlock<Real>;
  using Fields = std::vector<Field>;  ///< by component
  using Combine = codelets::transport::Combine<Real>;

  Space(workloads::Blocks& where, const Problem& what);
  /// Assembles the constants, once the arrays have their memory.
  void prepare();

  /// A field on the nodes, which no checkpoint has.
  Field declare(const std::string& name, Role role, int per_node = 1) const;
  /// One that is assembled, and that a checkpoint has at each point of each element.
  Field declare_saved(const std::string& name) const;
  /// A result for each chunk of nodes.
  template <class T>
  PerBlock<T> declare_by_chunk(const char* name) const {
    return blocks.declare<T>(name, Role::scratch, [this](std::size_t b) {
      return codelets::transport::chunks_of(pieces[b].node_count);
    });
  }

  void upload(Field& field, const std::function<std::vector<double>(const Piece&)>& values) const;
  void upload(Field& field, const workloads::Formula& formula, double time) const {
    upload(field, [&](const Piece& piece) { return piece.sample(formula, time); });
  }

  static Vec3<View<const Real>> read_vector(Task& task, std::size_t b, const Fields& fields) {
    return {task.read(fields[0][b]), task.read(fields[1][b]), task.read(fields[2][b])};
  }

  Elements<Real> elements(Task& task, std::size_t b) const {
    return {basis_, task.read(node_of_point_[b]), task.read(shapes_[b])};
  }

  /// Calls a variant's `prepare` for each block. `make` turns its elements into the operation.
  template <class Operation, class Make>
  std::vector<runtime::Preparation> prepare(const Codelet<Operation>& codelet,
                                            const Make& make) const {
    std::vector<runtime::Preparation> all;
    all.reserve(pieces.size());
    for (std::size_t b = 0; b < pieces.size(); ++b) {
      const Elements<Real> on_host{basis_, node_of_point_[b].on_host(), shapes_[b].on_host()};
      all.push_back(codelet.prepare(make(on_host, b), blocks.engine.devices_of(b)));
    }
    return all;
  }

  /// `operation` need not give the number of nodes.
  void combine(Task& task, std::size_t b, Combine operation) const;

  /// The three stages of a scalar field's halo exchange. They do nothing with one block.
  void publish(Task& task, std::size_t b, const Field& field);
  void exchange();
  void assemble(Task& task, std::size_t b, Field& field);
  /// All three, for one number per node, or an Impulse of four.
  void submit_assembly(Field& field, int stride = 1);

  workloads::Blocks& blocks;
  const Problem& problem;
  std::vector<Piece> pieces = cut(problem, blocks);
  Field own_mass = constant("own_mass", &Piece::own_mass),
        mass = constant("mass", &Piece::own_mass);
  Field stiffness_diagonal = constant("stiffness_diagonal", &Piece::own_diagonal);
  Field mask = declare("mask", Role::constant);    ///< 0 on Dirichlet faces, and 1 elsewhere
  Field share = declare("share", Role::constant);  ///< the mask times the block's part of the mass

 private:
  template <class T = Real>
  PerBlock<T> constant(const char* name, auto member) const {
    return blocks.constant<T>(name, [&](std::size_t b) { return view_of(pieces[b].*member); });
  }

  Basis<Real> basis_ = cast<Real>(mesh::gll_basis(problem.degree));
  Codelet<Combine> combine_ = blocks.codelet<Combine>();
  PerBlock<LocalId> node_of_point_ = constant<LocalId>("node_of_point", &Piece::node_of_point);
  PerBlock<Hexahedron<Real>> shapes_;
  std::unique_ptr<runtime::Halo<Real>> scalars_, vectors_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::transport
