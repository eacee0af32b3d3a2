#include <fmt/format.h>

#include <algorithm>

#include "codelets/registry/builtin.hpp"
#include "miniapp/cli/commands.hpp"
#include "miniapp/cli/results.hpp"
#include "miniapp/cli/workloads.hpp"
#include "miniapp/driver/benchmarks.hpp"
#include "miniapp/io/files/spelling.hpp"
#include "miniapp/waves/checks/benchmark.hpp"
#include "miniapp/workloads/case.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

using waves::RunKind;

void require_known(const std::string& workload) {
  std::vector<std::string_view> names = driver::benchmark_names;
  names.insert(names.end(), workloads::names.begin(), workloads::names.end());
  if (std::ranges::count(names, workload) > 0) return;
  throw InputError(
      fmt::format("'{}' is not a workload; {}", workload, io::suggestion(workload, names)));
}

mesh::GridIndex grid_of(const Invocation& call) {
  const auto [option, parts] = size_option(call);
  return mesh::repeated(grid_option(call, option).value_or(mesh::GridIndex{16, 16, 16}), parts);
}

struct Timing {
  io::Summary summary;
  runtime::LoopRecord loop;
  std::vector<double> fingerprint;
};

template <class Real>
Timing time_workload(const Invocation& call, const runtime::Engine& engine, const io::Case& input,
                     const std::string& workload, RunKind kind) {
  const Simulation<Real> simulation(engine, input, kind);
  const auto& [body, limit, axis] = simulation;
  announce(call, simulation);
  waves::ForwardResult forward;
  std::optional<io::AdjointSummary> kernels;
  if (kind == RunKind::adjoint) {
    waves::AdjointOptions options = kernel_settings(call);
    options.initial = waves::benchmark_field();
    const waves::AdjointResult result =
        waves::run_adjoint(body, axis, waves::benchmark_misfit(), options);
    forward = result.forward;
    kernels = io::summarise(result);
  } else {
    forward = waves::run_forward(body, axis, waves::benchmark_field());
  }
  Timing timing;
  timing.summary = summarise(call, simulation, workload, forward);
  timing.summary.adjoint = kernels;
  if (kind == RunKind::forward && input.problem.scheme == waves::Scheme::newmark) {
    const double bytes = waves::bytes_per_step(body) / static_cast<double>(timing.summary.elements);
    timing.summary.figures = {
        {"bytes_per_element_step", bytes},
        {"gigabytes_per_second", bytes / timing.summary.ns_per_element_step()}};
  }
  timing.loop = forward.loop;
  timing.fingerprint = waves::fingerprint(body, axis, kind);
  timing.fingerprint.back() = waves::early_norm(call.world(), forward.seismograms);
  return timing;
}

/// The largest relative difference from the first steps of the reference variants. Rounding cancels
/// in the norms over the mesh, but not in that of the few receivers, which is the last.
template <class Real>
double check_error(runtime::Engine engine, const io::Case& input, RunKind kind,
                   const Timing& timing) {
  driver::require_correct_variants(engine);
  engine.selection = codelets::Selection(codelets::builtin_variants(), {"reference"});
  engine.shows_progress = false;
  const std::vector<double> expected =
      waves::fingerprint(waves::Body<Real>(engine, input.problem), timing.summary.axis, kind);
  double error = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (timing.fingerprint[i] == expected[i]) continue;
    const double difference = std::abs(timing.fingerprint[i] / expected[i] - 1);
    require_agreement(difference, i + 1 < expected.size() ? 2e-5 : 1e-3);
    error = std::max(error, difference);
  }
  return error;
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
  if (std::ranges::count(workloads::names, workload) > 0) return bench_workload(call, workload);
  const RunKind kind = workload == "adjoint" ? RunKind::adjoint : RunKind::forward;
  for (const Option& option : kernel_options()) {
    if (kind == RunKind::forward && call.has(option.name))
      throw InputError(fmt::format("--{} is only for bench adjoint; leave it out", option.name));
  }

  with_precision(call, [&]<class Real>(Real) {
    io::Case input = driver::benchmark_case(workload, grid_of(call),
                                            call.number("steps", 1).value_or(200), call.all("set"));
    input.warnings.clear();  // on what a benchmark's seismograms are good for
    driver::note_idle_storage(input, settings_of(call).storage);
    for (const std::string& warning : input.warnings) call.console.warn(warning);
    const std::optional<Output> output = optional_output(call);
    const Workers machine(call);
    Timing timing = time_workload<Real>(call, machine.engine(), input, workload, kind);
    const double error = check_error<Real>(machine.engine(), input, kind, timing);
    finish_benchmark(call, output, timing.summary, timing.loop, error);
  });
}

}  // namespace starsem::cli
