#pragma once

#include "mesh/blocks/triangle_block.hpp"
#include "miniapp/icon/problem.hpp"

namespace starsem::icon {

/// One block, as the host sees it.
struct Patch : mesh::TriangleBlock {
  Patch(const Problem& problem, int block, int blocks);

  /// The normal component of the problem's field on the block's own edges, `stride` numbers each.
  std::vector<double> sample(const Problem& problem, double time, int stride) const;

  mesh::TriangleGeometry geometry;
  std::size_t first_edge = 0;  ///< among the grid's
};

/// A field of one block, with `stride` numbers for each item.
using Download = std::function<std::vector<double>(std::size_t block)>;

struct Downloads {
  int stride;
  Download u, rot, div, t1, t2, laplacian;
};

void tabulate(const Problem& problem, const std::vector<Patch>& patches, const Downloads& fields,
              const workloads::TableSink& sink);

}  // namespace starsem::icon
