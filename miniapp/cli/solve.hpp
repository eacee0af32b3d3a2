// How the commands take a workload from its case to its results.
#pragma once

#include "miniapp/cli/common.hpp"

namespace starsem::cli {

/// What is about to run, and where.
std::string description(const runtime::Engine& engine, workloads::Solver& solver);

struct Outcome {
  workloads::Summary summary;
  runtime::LoopRecord loop;
};

/// Takes the steps that are left.
Outcome advance(const Invocation& call, const runtime::Engine& engine,
                const workloads::Workload& workload, workloads::Solver& solver,
                const workloads::Checkpoints& checkpoints = {});

/// A whole run into the output folder, with its checkpoints. `command` has the options that a
/// resumed run must share.
void solve(const Invocation& call, workloads::Workload& workload, std::string_view command);

/// Throws NumericalError if a benchmark's result is too far from that of the reference variants.
void require_agreement(double error, double tolerance);
/// The engine for that comparison. Throws unless the variants in use pass their own checks.
runtime::Engine with_reference_variants(runtime::Engine engine);
/// Prints the summary, and publishes it if there is a folder, with the error that the check found.
void finish_benchmark(const Invocation& call, const std::optional<Output>& output, Outcome outcome,
                      double error);

}  // namespace starsem::cli
