// The spectral elements of a box, on this rank's workers.
#pragma once

#include "codelets/transport/nodal.hpp"
#include "miniapp/transport/piece.hpp"
#include "miniapp/workloads/setup.hpp"

namespace starsem::transport {

using runtime::Array;
using runtime::Codelet;
using runtime::Task;

template <class Real>
class Space {
 public:
  /// An array in each block.
  using Field = std::vector<Array<Real>>;
  using Fields = std::vector<Field>;  ///< by component
  using Combine = codelets::transport::Combine<Real>;

  Space(const runtime::Engine& where, const Problem& what);

  Field zeros(int per_node = 1) const;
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

  /// Calls a variant's `prepare` for each block. `make` turns elements into the operation.
  template <class Operation, class Make>
  std::vector<runtime::Preparation> prepare(const Codelet<Operation>& codelet,
                                            const Make& make) const {
    std::vector<runtime::Preparation> all;
    all.reserve(pieces.size());
    for (std::size_t b = 0; b < pieces.size(); ++b) {
      const std::vector<Hexahedron<Real>> shapes = shapes_[b].download();
      all.push_back(codelet.prepare(
          make(Elements<Real>{basis_, view_of(pieces[b].node_of_point), view_of(shapes)}),
          engine.devices_of(b)));
    }
    return all;
  }

  void submit(const char* name, const workloads::BlockBody& body) const {
    workloads::submit_to_blocks(engine, name, pieces.size(), body);
  }
  /// `operation` need not give the number of nodes.
  void combine(Task& task, std::size_t b, Combine operation) const;

  /// The three stages of a scalar field's halo exchange. They do nothing with one block.
  void publish(Task& task, std::size_t b, const Field& field);
  void exchange();
  void assemble(Task& task, std::size_t b, Field& field);
  /// All three, for one number per node, or an Impulse of four.
  void submit_assembly(Field& field, int stride = 1);

  const runtime::Engine& engine;
  const Problem& problem;
  double cost = 0;  ///< see Solver
  mesh::Dealing dealing{};
  std::vector<Piece> pieces;
  Field own_mass, mass, stiffness_diagonal;
  Field mask;   ///< 0 on Dirichlet faces, and 1 elsewhere
  Field share;  ///< the mask times the block's part of a node's mass

 private:
  Basis<Real> basis_;
  Codelet<Combine> combine_;
  std::vector<Array<LocalId>> node_of_point_;
  std::vector<Array<Hexahedron<Real>>> shapes_;
  std::unique_ptr<runtime::Halo<Real>> scalars_, vectors_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::transport
