#include "miniapp/cli/solve.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "miniapp/cli/restarts.hpp"
#include "miniapp/runtime/machine/stopping.hpp"

namespace starsem::cli {
namespace {

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

std::string description(const runtime::Engine& engine, workloads::Solver& solver) {
  return fmt::format(
      "{} in {}, {} of {:.6g} s\nOn {} of {}: {}\n", counted(solver.elements, "element"),
      counted(solver.stepper().blocks, "block"), counted(solver.axis.steps, "step"), solver.axis.dt,
      counted(engine.ranks(), engine.runtime.rehearsal() ? "rehearsed rank" : "rank"),
      counted(std::ssize(engine.workers), "worker"),
      fmt::join(engine.runtime.device_names(), ", "));
}

Outcome advance(const Invocation& call, const runtime::Engine& engine,
                const workloads::Workload& workload, workloads::Solver& solver,
                const workloads::Checkpoints& checkpoints) {
  if (engine.shows_progress) call.console.say(description(engine, solver));
  workloads::Stepper& stepper = solver.stepper();
  const std::int64_t first = stepper.steps_done;
  runtime::LoopRecord loop = run_to_end(engine, stepper, checkpoints);
  workloads::Summary summary = workloads::summarise(engine, loop, call.start);
  summary.workload = workload.name;
  summary.precision = settings_of(call).precision;
  summary.elements = solver.elements;
  summary.axis = {solver.axis.start, solver.axis.dt, stepper.steps_done};
  summary.resumed_after = first;
  summary.blocks = stepper.blocks;
  if (summary.rehearsal) summary.rehearsal->case_steps = solver.axis.steps;
  solver.report(summary);
  return {std::move(summary), std::move(loop)};
}

void write_results(const Invocation& call, const workloads::Workload& workload,
                   workloads::Solver& solver, const io::OutputFolder& folder) {
  call.world().on_root(
      [&] { io::write_text(folder.resolved_case(), workload.resolved_text(solver.axis.dt)); });
  solver.write(folder);
}

void solve(const Invocation& call, workloads::Workload& workload, std::string_view command) {
  runtime::catch_stop_signals();
  const Settings settings = settings_of(call);
  const io::RunLabel label{io::command_text(command, settings.precision, settings.storage),
                           workload.files.digest};
  const Output output(call, workload.files.paths);
  Restarts restarts(call, label, output, workload);
  if (restarts.is_finished()) return;
  const Workers machine(call);
  const auto solver = workload.set_up(machine.engine(), settings.precision);
  const workloads::Checkpoints checkpoints = restarts.resume(*solver);
  solver->open(output.folder(), restarts.attempt());
  auto [summary, loop] = advance(call, machine.engine(), workload, *solver, checkpoints);
  summary.run = label;

  write_results(call, workload, *solver, output.stage());
  output.publish(summary, loop);
  call.console.say(summary_table(summary) + "Results are in " + output.folder().root.string() +
                   "\n");
}

}  // namespace starsem::cli
