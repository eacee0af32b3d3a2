// starsem run and starsem adjoint.
#include <fmt/format.h>

#include "miniapp/cli/commands.hpp"
#include "miniapp/cli/misfit_data.hpp"
#include "miniapp/cli/restarts.hpp"
#include "miniapp/cli/results.hpp"
#include "miniapp/cli/time_limit.hpp"
#include "miniapp/cli/workloads.hpp"
#include "miniapp/runtime/machine/stopping.hpp"
#include "miniapp/waves/output/kernel_file.hpp"
#include "miniapp/waves/output/snapshot_files.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

/// Where a SPECFEM3D case keeps its adjoint sources; empty for other cases.
io::Path specfem_sources(const Invocation& call) {
  const io::Path folder = call.argument().value_or("");
  return !folder.empty() && io::is_specfem_case(folder) ? folder / "SEM" : "";
}

/// As the benchmarks are named.
const char* workload_of(const waves::Kinds& kinds) {
  if (kinds.has_attenuation()) return "attenuation";
  return kinds.has(waves::Matter::solid) ? "elastic" : "acoustic";
}

/// What a resumed run must have in common with the stopped one, beside the case.
std::string adjoint_command(const Invocation& call, const waves::AdjointOptions& options) {
  std::string text = call.has("observed") ? "adjoint --observed" : "adjoint --adjoint-sources";
  if (const auto misfit = call.text("misfit"); misfit && misfit != "waveform")
    text += " --misfit " + *misfit;
  if (options.stride > 1) text += fmt::format(" --kernel-every {}", options.stride);
  return options.wants_anisotropy ? text + " --anisotropic-kernels" : text;
}

io::Case load_case_of_sources(const Invocation& call, io::Document document) {
  keep_defaults_of_checkpoint(call, document);
  io::Case input = load_case(call, std::move(document));
  if (input.is_of_noise())
    throw InputError(input.problem.origin + ": has [noise] in place of sources; use starsem noise");
  return input;
}

}  // namespace

void run(Invocation& call) {
  if (!call.parse({output_options(), case_options(), device_options(), task_options(),
                   scheduling_options(), restart_options()}))
    return;
  io::Document document = load_document(call);
  if (document.names_workload()) return run_workload(call, std::move(document));
  runtime::catch_stop_signals();
  with_precision(call, [&]<class Real>(Real) {
    io::Case input = load_case_of_sources(call, std::move(document));
    const io::RunLabel label = label_of(call, "run", input.files);
    const Output output(call, input.files.paths);
    const Restarts restarts(call, label, output, input);
    if (restarts.is_finished()) return;
    const Workers machine(call);
    const Simulation<Real> simulation(machine.engine(), input, waves::RunKind::forward);
    warn_of_times(call, input, simulation.axis);
    announce(call, simulation);
    const waves::Domain& domain = simulation.body.domain();
    waves::Restart restart = restarts.plan(domain, simulation.axis.dt);
    const io::SnapshotFiles snapshots(output.folder(), domain, input.snapshots, simulation.axis,
                                      restarts.attempt(), restart.first_step());
    restart.save = [&snapshots, save = restart.save](const waves::SavedState& state) {
      snapshots.sync();
      save(state);
    };
    restart.limit = time_limit_of(call, domain, waves::RunKind::forward);
    const waves::ForwardResult result = waves::run_forward(simulation.body, simulation.axis, {},
                                                           std::move(restart), snapshots.movie());
    snapshots.write_indices(stage_forward_results(output, input, simulation, result));
    finish(call, output, input, label,
           summarise(call, simulation, workload_of(domain.kinds), result), result.loop);
  });
}

void adjoint(Invocation& call) {
  if (!call.parse({misfit_options(), kernel_options(), output_options(), case_options(),
                   device_options(), task_options(), scheduling_options(), restart_options()}))
    return;
  io::Document document = load_document(call);
  refuse_workload(document, "adjoint");
  runtime::catch_stop_signals();
  if (!call.has("observed") && !call.has("adjoint-sources") && specfem_sources(call).empty())
    throw InputError("give either --adjoint-sources DIR or --observed DIR, and only one");
  waves::AdjointOptions options = kernel_settings(call);

  with_precision(call, [&]<class Real>(Real) {
    io::Case input = load_case_of_sources(call, std::move(document));
    MisfitData data(call, input, specfem_sources(call));
    const io::InputFiles files = data.files();
    const io::RunLabel label = label_of(call, adjoint_command(call, options), files);
    const Output output(call, files.paths);
    const Restarts restarts(call, label, output, input);
    if (restarts.is_finished()) return;
    const Workers machine(call);
    const Simulation<Real> simulation(machine.engine(), input, waves::RunKind::adjoint);
    std::vector<waves::Trace> traces = data.read(simulation.body.domain(), simulation.axis);

    warn_of_times(call, input, simulation.axis);
    announce(call, simulation);
    options.restart = restarts.plan(simulation.body.domain(), simulation.axis.dt, traces);
    options.restart.limit = time_limit_of(call, simulation.body.domain(), waves::RunKind::adjoint);
    const waves::AdjointResult result = waves::run_adjoint(
        simulation.body, simulation.axis,
        data.misfit(std::move(traces), simulation.body.domain(), simulation.stability_limit),
        std::move(options));
    data.warn_of_exact_fit(result.misfit);
    const io::AdjointSummary kernels = io::summarise(result);
    io::write_kernels(stage_forward_results(output, input, simulation, result.forward),
                      result.kernels);
    io::Summary summary = summarise(call, simulation, "adjoint", result.forward);
    summary.adjoint = kernels;
    finish(call, output, input, label, summary, result.forward.loop);
  });
}

}  // namespace starsem::cli
