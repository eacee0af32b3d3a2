#pragma once

#include "miniapp/runtime/machine/free_memory.hpp"
#include "miniapp/waves/input/case.hpp"
#include "miniapp/waves/run/memory.hpp"
#include "miniapp/waves/stepping/stability.hpp"
#include "miniapp/waves/survey/survey.hpp"

namespace starsem::waves {

/// A case that is ready to run: it fits in memory, and its time step is stable.
template <class Real>
struct Simulation : Scene<Real> {
  /// `time` takes the place of the case's.
  Simulation(const runtime::Engine& engine, const io::Case& input, const io::TimeSettings& time,
             RunKind kind)
      : Scene<Real>(engine, fitting({engine, input.problem, precision_of<Real>, kind}, time.steps)),
        stability_limit(waves::stability_limit(this->body)),
        axis(io::time_axis(input, io::stable_step(time, stability_limit))) {
    const MemoryEstimate memory{engine, input.problem, precision_of<Real>, kind};
    runtime::require_free(engine, input.problem.origin, memory.of_traces(axis.steps));
  }

  double stability_limit;
  TimeAxis axis;

 private:
  /// Refuses a mesh that is too large before any of it is built.
  static const Problem& fitting(const MemoryEstimate& memory, std::int64_t steps) {
    auto needed = memory.total(steps);
    needed.cpu -= memory.of_wavelets();  // They are taken from the free memory already.
    runtime::require_free(memory.engine, memory.problem.origin, needed);
    return memory.problem;
  }
};

}  // namespace starsem::waves
