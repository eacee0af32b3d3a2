#pragma once

#include "miniapp/cli/invocation.hpp"
#include "miniapp/waves/domain/domain.hpp"
#include "miniapp/workloads/workload.hpp"

namespace starsem::cli {

inline constexpr Option time_limit_option{"time-limit", "[D-][H:]M:S",
                                          "stop at a checkpoint in time to end within so long"};

/// What is left of --time-limit, for a loop that starts now.
std::optional<runtime::TimeLimit> time_limit_of(const Invocation& call,
                                                const workloads::Solver& solver);

}  // namespace starsem::cli
