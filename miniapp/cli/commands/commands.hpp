#pragma once

#include "miniapp/cli/invocation.hpp"

namespace starsem::cli {

void run(Invocation& call);
void adjoint(Invocation& call);
void noise(Invocation& call);
void check(Invocation& call);
void bench(Invocation& call);
/// The part of it for the workloads that are not waves in 3D.
void bench_fields(const Invocation& call, const std::string& name);
void verify(Invocation& call);
void list_codelets(Invocation& call);

}  // namespace starsem::cli
