// Vector diffusion on triangles, ∂u/∂t = ν∇²u, on independent levels.
#pragma once

#include "mesh/generators/triangle_grid.hpp"
#include "miniapp/workloads/fields/field_solver.hpp"

namespace starsem::icon {

struct Problem : workloads::FieldWorkload {
  std::unique_ptr<workloads::Solver> set_up(const runtime::Engine& engine,
                                            Precision precision) const override;

  std::shared_ptr<const mesh::TriangleGrid> grid;
  bool shuffles_edges = false;
  int levels = 1;
  double viscosity = 0;
  std::array<workloads::Formula, 3> initial;
  bool averages = false;  ///< the field along each edge, rather than sample its midpoint
  bool is_exact = false;  ///< `initial` is the solution at all times
};

}  // namespace starsem::icon
