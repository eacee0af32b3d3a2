// How much memory a problem needs, known before anything is built.
#pragma once

#include "miniapp/runtime/machine/engine.hpp"
#include "miniapp/waves/model/problem.hpp"

namespace starsem::waves {

enum class RunKind : std::uint8_t { forward, adjoint };

/// What the estimate needs to know of where a problem runs.
struct Hardware {
  int ranks;
  runtime::PerDevice<bool> uses;
  bool is_deterministic;
  Storage storage;
};

Hardware hardware_of(const runtime::Engine& engine);

/// Bytes per rank, without an adjoint run's checkpoints and snapshots.
runtime::PerDevice<double> estimate_memory(const Hardware& hardware, const Problem& problem,
                                           Precision precision, RunKind kind, std::int64_t steps);

/// Throws InputError on all ranks if one of them has less than that free.
void require_memory(const runtime::Engine& engine, const Problem& problem, Precision precision,
                    RunKind kind, std::int64_t steps);

/// The same for the traces alone, once the mesh is built and the number of steps is known.
void require_trace_memory(const runtime::Engine& engine, const Problem& problem,
                          Precision precision, RunKind kind, std::int64_t steps);

}  // namespace starsem::waves
