// How `starsem bench` times a run and checks it, alone or in the suite.
#pragma once

#include "miniapp/cli/solve.hpp"

namespace starsem::cli {

/// The engine that gives the expected result. Throws NumericalError unless the variants that
/// `engine` has picked pass their own checks.
runtime::Engine reference_for(const runtime::Engine& engine);

/// Throws NumericalError for too large a difference from that result.
void require_agreement(double error, double tolerance);

/// One of waves::benchmark_names, with its initial field and its misfit.
waves::WaveWorkload wave_benchmark(const Invocation& call, std::string_view name, io::Case input,
                                   Storage storage);

struct WaveTiming {
  Outcome outcome;
  runtime::Clock::time_point end;  ///< of the run, with its results
  /// Gives the largest relative difference from the first steps of the reference variants, or
  /// throws NumericalError. It refers to the engine and the workload.
  std::function<double()> check;
};

/// Writes the run's results too, if there is a folder for them.
WaveTiming time_waves(const Invocation& call, const runtime::Engine& engine,
                      const waves::WaveWorkload& workload, Precision precision,
                      const std::optional<io::OutputFolder>& results = {});

/// `bench --suite`, whose options have been parsed.
void run_suite(const Invocation& call);

}  // namespace starsem::cli
