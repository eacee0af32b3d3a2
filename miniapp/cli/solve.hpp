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

/// After the last step: the resolved case, and what the solver writes.
void write_results(const Invocation& call, const workloads::Workload& workload,
                   workloads::Solver& solver, const io::OutputFolder& folder);

/// A whole run into the output folder, with its checkpoints. `command` has the options that a
/// resumed run must share.
void solve(const Invocation& call, workloads::Workload& workload, std::string_view command);

}  // namespace starsem::cli
