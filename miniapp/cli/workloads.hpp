// The commands, for the workloads beside the wave solver.
#pragma once

#include "miniapp/case/document.hpp"
#include "miniapp/cli/invocation.hpp"

namespace starsem::cli {

void run_workload(const Invocation& call, io::Document document);
void check_workload(const Invocation& call, io::Document document);
void bench_workload(const Invocation& call, const std::string& workload);

/// For a command that takes only waves: throws InputError if the case is of one of them.
void refuse_workload(io::Document& document, std::string_view command);

}  // namespace starsem::cli
