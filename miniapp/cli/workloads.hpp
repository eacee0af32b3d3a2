// The commands, for the workloads beside the wave solver. Each is called once the options are
// parsed, and returns false if the case or the benchmark is none of those.
#pragma once

#include "miniapp/cli/invocation.hpp"

namespace starsem::cli {

bool run_workload(const Invocation& call);
bool check_workload(const Invocation& call);
bool bench_workload(const Invocation& call);

/// Throws InputError if the case is one of them, for a command that takes only waves.
void refuse_workload(const Invocation& call, std::string_view command);

}  // namespace starsem::cli
