#pragma once

#include "mesh/geometry/quality.hpp"
#include "miniapp/waves/domain/domain.hpp"

namespace starsem::waves {

struct MeshReport {
  mesh::Quality worst;
  /// The slowest wave of this period has five points per wavelength in the coarsest element.
  double shortest_period;
};

/// Covers the whole mesh. All ranks call it.
MeshReport report_mesh(const Domain& domain);

/// The distinct nodes of the whole mesh. All ranks call it.
double count_nodes(const Domain& domain);
/// Three for each node of a solid, and one for each of a fluid.
double count_unknowns(const Domain& domain);

}  // namespace starsem::waves
