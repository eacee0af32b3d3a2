// starsem run, adjoint and noise.
#include <fmt/format.h>

#include "miniapp/case/specfem/directory.hpp"
#include "miniapp/cli/commands/commands.hpp"
#include "miniapp/cli/misfit_data.hpp"
#include "miniapp/cli/rehearsal.hpp"
#include "miniapp/cli/restarts.hpp"
#include "miniapp/cli/solve.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

/// Where a SPECFEM3D case keeps its adjoint sources; empty for other cases.
io::Path specfem_sources(const Invocation& call) {
  const io::Path folder = call.argument().value_or("");
  return !folder.empty() && io::is_specfem_case(folder) ? folder / "SEM" : "";
}

io::SpecfemWishes specfem_wishes(const Invocation& call) {
  const io::Path sources = specfem_sources(call);
  return sources.empty() ? io::SpecfemWishes{} : io::wishes_of(sources.parent_path());
}

waves::WaveWorkload load_waves_for(const Invocation& call, io::Document document,
                                   std::string_view command) {
  if (document.names_workload()) {
    document.root().refuse(fmt::format("{} is only for waves in 3D, not for {}; use starsem run",
                                       command, workloads::workload_of(document)));
  }
  keep_defaults_of_checkpoint(call, document);
  waves::WaveWorkload workload = load_waves(call, std::move(document));
  if (workload.input.is_of_noise() == (command == "noise")) return workload;
  throw InputError(workload.origin +
                   (command == "noise" ? ": has no [noise]; put one in place of the sources"
                                       : ": has [noise] in place of sources; use starsem noise"));
}

void solve_for_kernels(const Invocation& call, waves::WaveWorkload& workload, std::string command,
                       const io::Path& default_sources) {
  if (!workload.input.probed_sources.empty()) {
    throw InputError(workload.origin +
                     ": runs the adjoint field alone (SIMULATION_TYPE 2); use starsem run");
  }
  workload.options = kernel_settings(call);
  workload.options.wants_anisotropy |= specfem_wishes(call).has_anisotropic_kernels;
  set_objective(call, workload, default_sources);
  const bool is_observed = has_observed(call, workload.input);
  if (is_observed) command += " --observed";
  if (call.has("adjoint-sources") || (!is_observed && !default_sources.empty()))
    command += " --adjoint-sources";
  if (const auto misfit = call.text("misfit"); misfit && misfit != "waveform")
    command += " --misfit " + *misfit;
  if (workload.options.stride > 1)
    command += fmt::format(" --kernel-every {}", workload.options.stride);
  solve(call, workload,
        workload.options.wants_anisotropy ? command + " --anisotropic-kernels" : command);
}

}  // namespace

void run(Invocation& call) {
  if (!call.parse({output_options(), case_options(), device_options(), task_options(),
                   scheduling_options(), restart_options(), rehearsal_options()}))
    return;
  io::Document document = load_document(call);
  if (document.names_workload())
    return solve(call, *load_workload(call, std::move(document)), "run");
  const io::SpecfemWishes wishes = specfem_wishes(call);
  const bool is_noise = wishes.has_noise && !call.has("rehearse");
  waves::WaveWorkload workload =
      load_waves_for(call, std::move(document), is_noise ? "noise" : "run");
  if (call.has("rehearse") && !workload.input.shots.empty())
    throw InputError("--rehearse times the steps of one shot; give it a case without [[shot]]");
  if (call.has("rehearse")) return rehearse(call, workload);
  if (wishes.has_kernels)
    return solve_for_kernels(call, workload, is_noise ? "noise" : "adjoint", specfem_sources(call));
  solve(call, workload, is_noise ? "noise --correlations-only" : "run");
}

void adjoint(Invocation& call) {
  if (!call.parse({misfit_options(), kernel_options(), output_options(), case_options(),
                   device_options(), task_options(), scheduling_options(), restart_options()}))
    return;
  waves::WaveWorkload workload = load_waves_for(call, load_document(call), "adjoint");
  if (!has_observed(call, workload.input) && !call.has("adjoint-sources") &&
      specfem_sources(call).empty())
    throw InputError("give either --adjoint-sources DIR or --observed DIR, and only one");
  solve_for_kernels(call, workload, "adjoint", specfem_sources(call));
}

void noise(Invocation& call) {
  const Options own{{"correlations-only", nullptr, "compute no kernels"}};
  if (!call.parse({misfit_options(), own, kernel_options(), output_options(), case_options(),
                   device_options(), task_options(), scheduling_options(), restart_options()}))
    return;
  waves::WaveWorkload workload = load_waves_for(call, load_document(call), "noise");
  const io::Path sources = specfem_wishes(call).has_kernels ? specfem_sources(call) : "";
  if (!call.has("correlations-only")) return solve_for_kernels(call, workload, "noise", sources);
  for (const Options& group : {misfit_options(), kernel_options()}) {
    for (const Option& option : group) {
      if (call.has(option.name))
        throw InputError(
            fmt::format("--{} is for kernels; leave it or --correlations-only out", option.name));
    }
  }
  solve(call, workload, "noise --correlations-only");
}

}  // namespace starsem::cli
