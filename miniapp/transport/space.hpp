// The spectral elements of a box, on this rank's workers.
#pragma once

#include "codelets/transport/nodal.hpp"
#include "miniapp/transport/problem.hpp"
#include "miniapp/workloads/setup.hpp"

namespace starsem::transport {

using runtime::Array;
using runtime::Codelet;
using runtime::Task;

/// A block, as the host sees it.
struct Piece : mesh::Block {
  Piece(const Problem& problem, const mesh::Mesh& mesh, int block, int blocks);

  std::vector<double> sample(const workloads::Formula& formula, double time) const;
  /// The Dirichlet faces' values, and 0 elsewhere.
  std::vector<double> given_values(const Problem& problem, double time) const;

  std::vector<mesh::Point> positions;          ///< on the low face of a periodic pair
  std::vector<int> dirichlet_face;             ///< of each node, or no_boundary
  std::vector<double> own_mass, own_diagonal;  ///< B and diag A, before assembly
};

/// The mesh, and fields on it with their components side by side, at each point of each element.
void tabulate_mesh(const Problem& problem, const std::vector<Piece>& pieces,
                   const workloads::TableSink& sink);
workloads::Table tabulate_field(
    const Problem& problem, const std::vector<Piece>& pieces, const char* name, int components,
    const std::function<std::vector<double>(std::size_t block, int)>& get);

template <class Real>
class Space {
 public:
  /// An array in each block.
  using Field = std::vector<Array<Real>>;
  using Combine = codelets::transport::Combine<Real>;

  Space(const runtime::Engine& where, const Problem& what);

  Field zeros(int per_node = 1) const;
  void upload(Field& field, const std::function<std::vector<double>(const Piece&)>& values) const;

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

  /// A task for each block.
  void submit(const char* name, const std::function<void(Task&, std::size_t)>& body) const;
  /// `operation` need not give the number of nodes.
  void combine(Task& task, std::size_t b, Combine operation) const;

  /// The two ends of a halo exchange, and a whole one. They do nothing with one block.
  void publish(Task& task, std::size_t b, const Field& field);
  void exchange();
  void assemble(Task& task, std::size_t b, Field& field);
  /// For one number per node, or an Impulse of four.
  void submit_assembly(Field& field, int stride = 1);

  const runtime::Engine& engine;
  const Problem& problem;
  double cost;  ///< see Solver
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
