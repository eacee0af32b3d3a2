// The traces that `adjoint` and `noise` compare their own with.
#pragma once

#include "miniapp/cli/common.hpp"

namespace starsem::cli {

Options misfit_options();

/// Whether an option names observed traces, or else the case's shots do.
bool has_observed(const Invocation& call, const io::Case& input);

/// Without an option that names a folder, it takes `default_sources` if that is not empty, and else
/// compares every component with silence. The misfit tells what it leaves out, and refuses a
/// --kernel-every that would alias. All ranks call it.
void set_objective(const Invocation& call, waves::WaveWorkload& workload,
                   const io::Path& default_sources);

}  // namespace starsem::cli
