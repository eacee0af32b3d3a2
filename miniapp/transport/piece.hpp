#pragma once

#include "mesh/blocks/block.hpp"
#include "miniapp/transport/problem.hpp"

namespace starsem::transport {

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

/// Deals out the blocks, and makes this rank's. Throws InputError if they would not fit.
std::vector<Piece> cut(const Problem& problem, workloads::Blocks& blocks);

/// Gives a component at the nodes of one of this rank's blocks. A flow's pressure is component 3.
using Download = std::function<std::vector<double>(std::size_t block, int component)>;

/// The mesh and the fields, at each point of each element. The pressure gets a mean of 0.
void tabulate(const runtime::World& world, const Problem& problem, const std::vector<Piece>& pieces,
              const Download& get, const workloads::TableSink& sink);

/// Against the formula of the initial field, at another time.
double largest_error(const runtime::World& world, const Problem& problem,
                     const std::vector<Piece>& pieces, const Download& get, double time);

}  // namespace starsem::transport
