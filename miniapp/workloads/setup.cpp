#include "miniapp/workloads/setup.hpp"

#include "miniapp/runtime/machine/free_memory.hpp"

namespace starsem::workloads {

void require_memory(const runtime::Engine& engine, const Problem& problem, double bytes,
                    double host_bytes) {
  const int ranks = engine.world().size();
  runtime::require_free(
      engine, problem.origin,
      {(bytes + host_bytes) / ranks, engine.uses(Device::gpu) ? bytes / ranks : 0});
}

TimeAxis constant_axis(const Problem& problem, double stability_limit) {
  const io::TimeSettings& time = problem.time;
  const double dt = io::stable_step(time, stability_limit);
  if (time.steps > 0) return {time.start, dt, time.steps};
  const std::int64_t steps = io::steps_within(time.duration, dt, problem.origin);
  return {time.start, time.duration / static_cast<double>(steps), steps};
}

void submit_to_blocks(const runtime::Engine& engine, const char* name, std::size_t blocks,
                      const BlockBody& body, runtime::Priority priority) {
  for (std::size_t b = 0; b < blocks; ++b)
    engine.graph().submit(
        name, engine.place_of(b), [body, b](Task& task) { body(task, b); }, priority);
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
