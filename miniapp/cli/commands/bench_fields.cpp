// starsem bench, for the workloads whose result is their fields.
#include <fmt/format.h>

#include "miniapp/cli/commands/commands.hpp"
#include "miniapp/cli/solve.hpp"
#include "miniapp/workloads/benchmarks.hpp"
#include "miniapp/workloads/fields/field_solver.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

/// The first steps are not timed. They warm the workers up, and are checked.
constexpr int checked_steps = 3;

mesh::GridIndex benchmark_grid(const Invocation& call, const std::string& workload) {
  const auto [option, parts] = size_option(call);
  const std::optional<std::string> text = call.text(option);
  if (!text)
    return workloads::repeated_grid(workload, workloads::default_size(workload).grid, parts);
  std::optional<mesh::GridIndex> grid;
  if (workloads::default_size(workload).grid[2] == 1) {
    int nx = 0, nz = 0, used = 0;
    const int counts =
        std::sscanf(text->c_str(), "%8d%*1[xX]%8d%n", &nx, &nz, &used);  // NOLINT(cert-err34-c)
    if (counts != 2 || nx < 8 || nz < 8 ||
        (text->substr(used) != "x1" && used != std::ssize(*text))) {
      throw InputError(
          fmt::format("--{} {}: {} takes two counts of 8 cells or more, as in 4096x4096", option,
                      *text, workload));
    }
    grid = {nx, nz, 1};
  } else {
    grid = grid_option(call, option);
  }
  return workloads::repeated_grid(workload, grid.value_or(mesh::GridIndex{}), parts);
}

std::vector<double> early_state(workloads::Solver& solver) {
  auto& fields = dynamic_cast<workloads::FieldSolver&>(solver);
  fields.begin();
  while (fields.steps_done < checked_steps) fields.submit_step();
  return fields.state();
}

}  // namespace

void bench_fields(const Invocation& call, const std::string& name) {
  const int steps = call.number("steps", 1).value_or(workloads::default_size(name).steps);
  const std::string text = workloads::benchmark_text(name, {benchmark_grid(call, name), steps});
  const auto workload =
      load_workload(call, io::parse_document(text, "the benchmark", call.all("set")));
  if (workload->time.steps == 0)
    throw InputError(fmt::format("--set time.duration: bench {} counts steps; give --steps", name));
  workload->time.steps += checked_steps;
  const std::optional<Output> output = optional_output(call);
  const Workers machine(call);
  const Precision precision = settings_of(call).precision;
  auto solver = workload->set_up(machine.engine(), precision);
  const std::vector<double> got = early_state(*solver);
  Outcome outcome = advance(call, machine.engine(), *workload, *solver);
  outcome.summary.axis.steps -= std::exchange(outcome.summary.resumed_after, 0);
  solver.reset();

  const runtime::Engine reference = with_reference_variants(machine.engine());
  const std::vector<double> expected = early_state(*workload->set_up(reference, precision));
  std::vector<double> sums(2);
  for (std::size_t i = 0; i < got.size(); ++i) {
    sums[0] += (got[i] - expected[i]) * (got[i] - expected[i]);
    sums[1] += expected[i] * expected[i];
  }
  sums = call.world().sum(sums);
  if (sums[1] == 0)
    throw InputError("--set: the field is zero, which checks nothing; give it values");
  const double error = std::sqrt(sums[0] / sums[1]);
  require_agreement(error, reference.storage == Storage::fp16 ? 5e-3 : 1e-4);
  finish_benchmark(call, output, outcome, error);
}

}  // namespace starsem::cli
