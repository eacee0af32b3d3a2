#include "miniapp/workloads/setup.hpp"

#include <fmt/core.h>

#include "miniapp/waves/memory.hpp"
#include "starsem/error.hpp"

namespace starsem::workloads {

void require_memory(const runtime::Engine& engine, const Problem& problem, double bytes,
                    double host_bytes) {
  engine.world().together([&] {
    for (const Device device :
         {engine.workers.front().device, engine.workers.back().device, Device::cpu}) {
      const double needed =
          (bytes + (device == Device::cpu ? host_bytes : 0)) / engine.world().size();
      const auto free = static_cast<double>(engine.runtime.free_memory(device));
      if (needed <= free) continue;
      throw InputError(
          fmt::format("{}: each rank needs about {} of {} memory, but has {}; use more nodes, or a "
                      "smaller mesh or fewer steps",
                      problem.origin, waves::bytes_text(needed),
                      device == Device::cpu ? "host" : "GPU", waves::bytes_text(free)));
    }
  });
}

std::int64_t steps_within(const Problem& problem, double time, double dt) {
  const double steps = std::max(1.0, std::ceil(time / dt * (1 - 1e-9)));
  if (!(steps <= most_steps)) {
    throw InputError(
        fmt::format("{}: time.duration: {} s takes {:.3g} steps of {:.3g} s, and the limit is {}",
                    problem.origin, time, steps, dt, most_steps));
  }
  return static_cast<std::int64_t>(steps);
}

TimeAxis constant_axis(const Problem& problem, double stability_limit) {
  const double safe = waves::default_time_step(stability_limit);
  const double dt = problem.dt.at ? problem.dt({}) : safe;
  if (dt > stability_limit) {
    throw InputError(
        fmt::format("{}: {} s is unstable; the limit is {:.4g} s. Use {} or less, or leave dt out",
                    problem.dt.place, dt, stability_limit, safe));
  }
  if (problem.steps > 0) return {problem.start, dt, problem.steps};
  const std::int64_t steps = steps_within(problem, problem.duration, dt);
  return {problem.start, problem.duration / static_cast<double>(steps), steps};
}

runtime::LoopRecord run_to_end(const runtime::Engine& engine, Solver& solver) {
  const std::int64_t first = solver.steps_done;
  runtime::Pacer pacer(engine, solver.steps_left(), solver.blocks, std::llround(1 + solver.cost),
                       [&] { return solver.submit_check(); });
  while (solver.steps_left() > 0) {
    solver.submit_step();
    pacer.expect(solver.steps_done - first + solver.steps_left());
    pacer.step_submitted();
  }
  return pacer.finish();
}

}  // namespace starsem::workloads
