// ρ(∂T/∂t + c·∇T) = λ∇²T + ρq in a box; or incompressible flow, in which T and c are the velocity.
#pragma once

#include "mesh/generators/box.hpp"
#include "miniapp/workloads/fields/field_solver.hpp"

namespace starsem::transport {

struct Problem : workloads::FieldWorkload {
  std::unique_ptr<workloads::Solver> set_up(const runtime::Engine& engine,
                                            Precision precision) const override;

  int components() const { return is_flow ? 3 : 1; }
  mesh::GlobalId elements() const { return mesh::GridRange{{}, box.elements}.size(); }
  double points() const { return static_cast<double>(elements()) * std::pow(degree + 1, 3); }

  bool is_flow = false;
  mesh::Box box;
  bool is_rippled = false;
  int degree = 4;
  double density = 1, diffusion = 0;                  ///< ρ, and λ or μ
  std::array<workloads::Formula, 3> initial, source;  ///< by component
  bool is_exact = false;                              ///< `initial` is the solution at all times
  std::array<workloads::Formula, 3> velocity;         ///< of a transport
  std::array<workloads::Formula, 6> dirichlet;        ///< by face; the others are insulated

  workloads::Formula dt;  ///< of t, in place of time.dt; empty if only `courant` limits the step
  int order = 3;
  bool ramps = true;  ///< up from order 1, rather than take earlier levels from `initial`
  std::optional<double> courant;  ///< that limits the step
  double tolerance = 0;
  int most_iterations = 0;
};

}  // namespace starsem::transport
