#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "miniapp/cli/commands/commands.hpp"
#include "miniapp/cli/commands/timing.hpp"
#include "miniapp/cli/rehearsal.hpp"
#include "miniapp/io/files/spelling.hpp"
#include "miniapp/waves/checks/benchmark.hpp"
#include "miniapp/workloads/fields/field_solver.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

std::vector<std::string_view> benchmark_names() {
  std::vector<std::string_view> names = waves::benchmark_names;
  std::ranges::copy(workloads::names(), std::back_inserter(names));
  return names;
}

/// The workers, and the folder if an option asks for files.
struct Bench {
  explicit Bench(const Invocation& of)
      : call(of),
        output(of.has("output") || of.has("trace") ? std::make_optional<Output>(of) : std::nullopt),
        machine(of) {}

  void finish(Outcome outcome, double error) const {
    outcome.summary.check_error = error;
    if (output) output->publish(outcome.summary, outcome.loop);
    call.console.say(summary_table(outcome.summary) +
                     fmt::format("Checked: {:.1e} from the reference variants\n", error));
  }

  const Invocation& call;
  std::optional<Output> output;
  Workers machine;
};

/// A workload in two dimensions takes two counts.
mesh::GridIndex grid_of(const Invocation& call, const std::string& workload,
                        const mesh::GridIndex& usual) {
  const char* option = size_option(call).name;
  const std::optional<std::string> text = call.text(option);
  if (!text || usual[2] > 1) return grid_option(call, option).value_or(usual);
  int nx = 0, nz = 0, used = 0;
  const int counts =
      std::sscanf(text->c_str(), "%8d%*1[xX]%8d%n", &nx, &nz, &used);  // NOLINT(cert-err34-c)
  if (counts == 2 && nx >= 8 && nz >= 8 &&
      (text->substr(used) == "x1" || used == std::ssize(*text)))
    return {nx, nz, 1};
  throw InputError(fmt::format("--{} {}: {} takes two counts of 8 cells or more, as in 4096x4096",
                               option, *text, workload));
}

/// The first steps of a FieldSolver are not timed. They warm the workers up, and are checked.
constexpr int checked_steps = 3;

std::vector<double> early_state(workloads::Solver& solver) {
  auto& fields = dynamic_cast<workloads::FieldSolver&>(solver);
  fields.begin();
  while (fields.steps_done < checked_steps) fields.submit_step();
  return fields.state();
}

void bench_fields(const Invocation& call, const std::string& name) {
  const workloads::WorkloadType& type = workloads::type_named(name);
  const int steps = call.number("steps", 1).value_or(type.benchmark_size.steps);
  const mesh::GridIndex grid =
      type.repeated(grid_of(call, name, type.benchmark_size.grid), size_option(call).parts);
  const std::string text =
      fmt::format("workload = \"{}\"\ntime.steps = {}\n{}", name, steps, type.benchmark_text(grid));
  const auto workload =
      load_workload(call, io::parse_document(text, "the benchmark", call.all("set")));
  if (workload->time.steps == 0)
    throw InputError(fmt::format("--set time.duration: bench {} counts steps; give --steps", name));
  workload->time.steps += checked_steps;
  const Bench setting(call);
  const Precision precision = settings_of(call).precision;
  auto solver = workload->set_up(setting.machine.engine(), precision);
  const std::vector<double> got = early_state(*solver);
  Outcome outcome = advance(call, setting.machine.engine(), *workload, *solver);
  outcome.summary.axis.steps -= std::exchange(outcome.summary.resumed_after, 0);
  solver.reset();

  const runtime::Engine reference = reference_for(setting.machine.engine());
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
  setting.finish(outcome, error);
}

/// Times as many global steps, and compares how long a second of the waves' time takes.
void add_gain(const Invocation& call, const runtime::Engine& engine, waves::WaveWorkload waves,
              workloads::Summary& local) {
  waves.time.takes_local_steps = false;
  waves.time.dt.reset();
  const workloads::Summary global =
      time_waves(call, engine, waves, local.precision).outcome.summary;
  local.figures.emplace_back("global_dt", global.axis.dt);
  local.figures.emplace_back("global_ns_per_element_step", global.ns_per_element_step());
  local.figures.emplace_back("gain", global.ns_per_element_step() / global.axis.dt /
                                         (local.ns_per_element_step() / local.axis.dt));
}

}  // namespace

std::string bench_purpose() {
  const std::vector<std::string_view> names = benchmark_names();
  return fmt::format("time {} or {}", fmt::join(names.begin(), names.end() - 1, ", "),
                     names.back());
}

void bench(Invocation& call) {
  const Options own{{"elements", "AxBxC", "in the whole mesh (16x16x16 for waves); AxB for fd2d"},
                    {"elements-per-rank", "AxBxC", "or in each rank's part, for weak scaling"},
                    {"enlarge", "N", "take N times as many elements (1)"},
                    {"steps", "N", "time steps (200 for waves)"},
                    {"shots", "N", "time so many shots on the one mesh"},
                    {"suite", nullptr, "time waves of every kind, and print and store the table"},
                    {"rows", "NAME,...", "only these rows of the suite, after the first"}};
  if (!call.parse({own, kernel_options(), output_options(), case_options(), device_options(),
                   task_options(), scheduling_options(), rehearsal_options()}))
    return;
  if (call.has("shots") && (call.has("suite") || call.has("rehearse")))
    throw InputError("--shots does not go with --suite or --rehearse; leave one out");
  if (call.has("suite")) return run_suite(call);
  if (call.has("rows")) throw InputError("--rows chooses among those of --suite; add that");
  const std::string workload = call.argument().value_or("elastic");
  if (const auto names = benchmark_names(); std::ranges::count(names, workload) == 0)
    throw InputError(
        fmt::format("'{}' is not a workload; {}", workload, io::suggestion(workload, names)));
  if (std::ranges::count(workloads::names(), workload) > 0) return bench_fields(call, workload);
  for (const Option& option : kernel_options()) {
    if (workload != "adjoint" && call.has(option.name))
      throw InputError(fmt::format("--{} is only for bench adjoint; leave it out", option.name));
  }

  const mesh::GridIndex grid =
      mesh::repeated(grid_of(call, workload, {16, 16, 16}), size_option(call).parts);
  io::Case input = waves::benchmark_case(workload, grid, call.number("steps", 1).value_or(200),
                                         {call.all("set")});
  input.snapshots = {};
  input.shots = waves::benchmark_shots(input, call.number("shots", 1, 100'000).value_or(0));
  const Settings settings = settings_of(call);
  const waves::WaveWorkload waves =
      wave_benchmark(call, workload, std::move(input), settings.storage);
  const Bench setting(call);
  WaveTiming timing = time_waves(call, setting.machine.engine(), waves, settings.precision);
  if (workload == "lts") add_gain(call, setting.machine.engine(), waves, timing.outcome.summary);
  setting.finish(timing.outcome, timing.check());
}

}  // namespace starsem::cli
