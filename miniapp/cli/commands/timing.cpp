#include "miniapp/cli/commands/timing.hpp"

#include <fmt/format.h>

#include "codelets/registry/builtin.hpp"
#include "miniapp/waves/checks/benchmark.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

using waves::RunKind;

/// Rounding cancels in the norms over the mesh, but not in that of the few receivers, which is
/// last.
double largest_difference(const std::vector<double>& got, const std::vector<double>& expected) {
  double error = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (got[i] == expected[i]) continue;
    const double difference = std::abs(got[i] / expected[i] - 1);
    require_agreement(difference, i + 1 < expected.size() ? 2e-5 : 1e-3);
    error = std::max(error, difference);
  }
  return error;
}

template <class Real>
WaveTiming time_waves_in(const Invocation& call, const runtime::Engine& engine,
                         const waves::WaveWorkload& workload,
                         const std::optional<io::OutputFolder>& results) {
  const RunKind kind = workload.objective ? RunKind::adjoint : RunKind::forward;
  waves::WaveSolver<Real> solver(engine, workload);
  if (results) solver.open(*results, /*attempt=*/1);
  Outcome outcome = advance(call, engine, workload, solver);
  if (results) write_results(call, workload, solver, *results);
  const runtime::Clock::time_point end = runtime::Clock::now();

  workloads::Summary& summary = outcome.summary;
  summary.workload = workload.name;
  summary.precision = precision_of<Real>;
  summary.trusted_frequency.reset();
  if (kind == RunKind::forward && solver.run && !summary.rehearsal &&
      solver.simulation.levels.empty() && workload.input.problem.scheme == waves::Scheme::newmark) {
    const double bytes =
        waves::bytes_per_step(dynamic_cast<waves::Forward<Real>&>(*solver.run).field) /
        static_cast<double>(summary.elements);
    summary.figures = {{"bytes_per_element_step", bytes},
                       {"gigabytes_per_second", bytes / summary.ns_per_element_step()}};
  }
  if (!solver.simulation.levels.empty())
    summary.figures.emplace_back("ideal_gain", solver.simulation.ideal_gain());
  solver.run.reset();
  std::vector<double> got = waves::fingerprint(solver.simulation.over(solver.axis), kind);
  got.back() = waves::early_norm(call.world(), solver.seismograms);
  const auto check = [&engine, &workload, got, kind, axis = summary.axis,
                      is_local = !solver.simulation.levels.empty()] {
    const runtime::Engine reference = reference_for(engine);
    if (is_local) {
      io::TimeSettings time = workload.time;
      time.dt = axis.dt;
      const waves::Simulation<Real> same(reference, workload.input, time, kind);
      return largest_difference(got, waves::fingerprint(same.over(axis), kind));
    }
    const waves::Scene<Real> scene(reference, workload.input.problem);
    return largest_difference(got, waves::fingerprint(scene.over(axis), kind));
  };
  return {std::move(outcome), end, check};
}

}  // namespace

runtime::Engine reference_for(const runtime::Engine& engine) {
  driver::require_correct_variants(engine);
  runtime::Engine reference = engine;
  reference.selection = codelets::Selection(codelets::builtin_variants(), {"reference"});
  reference.shows_progress = false;
  return reference;
}

void require_agreement(double error, double tolerance) {
  if (error <= tolerance) return;
  throw NumericalError(fmt::format(
      "the result is {:.1e} away from that of the reference variants, and may be {:.0e}; a variant "
      "in use is wrong",
      error, tolerance));
}

waves::WaveWorkload wave_benchmark(const Invocation& call, std::string_view name, io::Case input,
                                   Storage storage) {
  input.warnings.clear();  // on what a benchmark's seismograms are good for
  waves::WaveWorkload workload(std::move(input), storage);
  for (const std::string& warning : workload.input.warnings) call.console.warn(warning);
  workload.name = name;
  workload.shots_at_once = call.number("shots-at-once", 1);
  workload.options = kernel_settings(call);
  workload.options.initial = waves::benchmark_field();
  if (name == "adjoint")
    workload.objective = [](const auto&... /*run*/) {
      return waves::Objective{waves::benchmark_misfit()};
    };
  return workload;
}

WaveTiming time_waves(const Invocation& call, const runtime::Engine& engine,
                      const waves::WaveWorkload& workload, Precision precision,
                      const std::optional<io::OutputFolder>& results) {
  return (precision == Precision::fp32 ? time_waves_in<float>
                                       : time_waves_in<double>)(call, engine, workload, results);
}

}  // namespace starsem::cli
