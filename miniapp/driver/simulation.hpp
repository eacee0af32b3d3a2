#pragma once

#include "miniapp/waves/adjoint/memory.hpp"
#include "miniapp/waves/domain/body.hpp"
#include "miniapp/waves/input/case.hpp"

namespace starsem::driver {

/// Calls body(Real{}), with the type of that precision.
template <class Body>
auto with_precision(Precision precision, const Body& body) {
  return precision == Precision::fp32 ? body(float{}) : body(double{});
}

/// Adds a warning to the case if it has nothing to keep in that storage.
void note_idle_storage(io::Case& input, Storage storage);

/// A problem that is ready to run: it fits in memory, and its time step is stable.
template <class Real>
struct Simulation {
  Simulation(const runtime::Engine& engine, const io::Case& input, waves::RunKind kind);

  /// What is about to run, and where.
  std::string description() const;

  waves::Body<Real> body;
  double stability_limit;
  waves::TimeAxis axis;
};

}  // namespace starsem::driver
