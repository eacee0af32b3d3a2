#include <fmt/format.h>

#include <algorithm>

#include "miniapp/cli/commands/commands.hpp"
#include "miniapp/cli/solve.hpp"
#include "miniapp/driver/benchmarks.hpp"
#include "miniapp/io/files/spelling.hpp"
#include "miniapp/waves/checks/benchmark.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

using waves::RunKind;

void require_known(const std::string& workload) {
  std::vector<std::string_view> names = driver::benchmark_names;
  std::ranges::copy(workloads::names(), std::back_inserter(names));
  if (std::ranges::count(names, workload) > 0) return;
  throw InputError(
      fmt::format("'{}' is not a workload; {}", workload, io::suggestion(workload, names)));
}

mesh::GridIndex grid_of(const Invocation& call) {
  const auto [option, parts] = size_option(call);
  return mesh::repeated(grid_option(call, option).value_or(mesh::GridIndex{16, 16, 16}), parts);
}

/// Gives the outcome, and the fingerprint of the same variants.
template <class Real>
std::pair<Outcome, std::vector<double>> time_waves(const Invocation& call,
                                                   const runtime::Engine& engine,
                                                   const waves::WaveWorkload& workload,
                                                   RunKind kind) {
  waves::WaveSolver<Real> solver(engine, workload);
  Outcome outcome = advance(call, engine, workload, solver);
  workloads::Summary& summary = outcome.summary;
  summary.workload = workload.name;
  summary.trusted_frequency.reset();
  if (kind == RunKind::forward && workload.input.problem.scheme == waves::Scheme::newmark) {
    const double bytes =
        waves::bytes_per_step(dynamic_cast<waves::Forward<Real>&>(*solver.run).field) /
        static_cast<double>(summary.elements);
    summary.figures = {{"bytes_per_element_step", bytes},
                       {"gigabytes_per_second", bytes / summary.ns_per_element_step()}};
  }
  solver.run.reset();
  std::vector<double> fingerprint = waves::fingerprint(solver.simulation.over(solver.axis), kind);
  fingerprint.back() = waves::early_norm(call.world(), solver.seismograms);
  return {std::move(outcome), fingerprint};
}

/// The error is the largest relative difference from the first steps of the reference variants.
/// Rounding cancels in the norms over the mesh, but not in that of the few receivers, which is
/// last.
template <class Real>
void bench_waves(const Invocation& call, const waves::WaveWorkload& workload, RunKind kind) {
  const std::optional<Output> output = optional_output(call);
  const Workers machine(call);
  const auto [outcome, got] = time_waves<Real>(call, machine.engine(), workload, kind);
  const runtime::Engine reference = with_reference_variants(machine.engine());
  const std::vector<double> expected = waves::fingerprint(
      waves::Scene<Real>(reference, workload.input.problem).over(outcome.summary.axis), kind);
  double error = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (got[i] == expected[i]) continue;
    const double difference = std::abs(got[i] / expected[i] - 1);
    require_agreement(difference, i + 1 < expected.size() ? 2e-5 : 1e-3);
    error = std::max(error, difference);
  }
  finish_benchmark(call, output, outcome, error);
}

}  // namespace

void bench(Invocation& call) {
  const Options own{{"elements", "AxBxC", "in the whole mesh (16x16x16 for waves); AxB for fd2d"},
                    {"elements-per-rank", "AxBxC", "or in each rank's part, for weak scaling"},
                    {"enlarge", "N", "take N times as many elements (1)"},
                    {"steps", "N", "time steps (200 for waves)"}};
  if (!call.parse({own, kernel_options(), output_options(), case_options(), device_options(),
                   task_options(), scheduling_options()}))
    return;
  const std::string workload = call.argument().value_or("elastic");
  require_known(workload);
  if (std::ranges::count(workloads::names(), workload) > 0) return bench_fields(call, workload);
  const RunKind kind = workload == "adjoint" ? RunKind::adjoint : RunKind::forward;
  for (const Option& option : kernel_options()) {
    if (kind == RunKind::forward && call.has(option.name))
      throw InputError(fmt::format("--{} is only for bench adjoint; leave it out", option.name));
  }

  io::Case input = driver::benchmark_case(workload, grid_of(call),
                                          call.number("steps", 1).value_or(200), call.all("set"));
  input.warnings.clear();  // on what a benchmark's seismograms are good for
  input.snapshots = {};
  waves::WaveWorkload waves(std::move(input), settings_of(call).storage);
  for (const std::string& warning : waves.input.warnings) call.console.warn(warning);
  waves.name = workload;
  waves.options = kernel_settings(call);
  waves.options.initial = waves::benchmark_field();
  if (kind == RunKind::adjoint)
    waves.objective = [](const auto&... /*run*/) {
      return waves::Objective{waves::benchmark_misfit()};
    };
  (settings_of(call).precision == Precision::fp32 ? bench_waves<float>
                                                  : bench_waves<double>)(call, waves, kind);
}

}  // namespace starsem::cli
