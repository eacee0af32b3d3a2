// starsem run and starsem adjoint.
#include <fmt/format.h>

#include "miniapp/cli/commands.hpp"
#include "miniapp/cli/restarts.hpp"
#include "miniapp/cli/workloads.hpp"
#include "miniapp/io/case_file.hpp"
#include "miniapp/io/kernel_file.hpp"
#include "miniapp/io/seismograms.hpp"
#include "miniapp/io/snapshot_files.hpp"
#include "miniapp/runtime/stopping.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

void finish(const Invocation& call, const io::OutputFolder& output, const io::Summary& summary,
            const runtime::LoopRecord& loop) {
  write_reports(call, output, summary, loop);
  call.console.say(io::summary_table(summary) + "Results are in " + output.root.string() + "\n");
}

template <class Real>
void write_forward_results(const io::OutputFolder& output, const io::Case& input,
                           const Simulation<Real>& simulation, const waves::ForwardResult& result) {
  const runtime::World& world = simulation.body.engine().world();
  world.on_root([&] {
    output.clear();
    std::filesystem::create_directories(output.seismograms());
    io::write_text(output.resolved_case(), io::resolved_case(input, simulation.axis));
  });
  io::write_seismograms(output, input, simulation.body.subdomain(), result.seismograms,
                        simulation.axis, precision_of<Real>);
}

/// Where a SPECFEM3D case keeps its adjoint sources; empty for other cases.
io::Path specfem_sources(const Invocation& call) {
  const io::Path folder = call.argument().value_or("");
  return !folder.empty() && io::is_specfem_case(folder) ? folder / "SEM" : "";
}

void warn_of_silence(const Invocation& call, const std::vector<waves::Trace>& traces) {
  const auto is_loud = [](const waves::Trace& trace) {
    return std::ranges::any_of(trace.values, [](double value) { return value != 0; });
  };
  if (call.world().max(std::ranges::any_of(traces, is_loud) ? 1 : 0) > 0) return;
  call.console.warn("the adjoint sources are all zero, and so the kernels will be.");
}

std::string_view observed_extension(const Invocation& call, const io::Path& folder) {
  const bool has_only_pressure =
      !io::has_traces(folder, ".semd") && io::has_traces(folder, ".semp");
  return call.text("misfit") == "pressure" || has_only_pressure ? ".semp" : ".semd";
}

/// As the benchmarks are named.
const char* workload_of(const waves::Kinds& kinds) {
  if (kinds.has_attenuation()) return "attenuation";
  return kinds.has(waves::Phase::solid) ? "elastic" : "acoustic";
}

/// What a resumed run must have in common with the stopped one, beside the case.
std::string adjoint_command(const Invocation& call, const waves::AdjointOptions& options) {
  std::string text = call.has("observed") ? "adjoint --observed" : "adjoint --adjoint-sources";
  if (const auto misfit = call.text("misfit"); misfit && misfit != "waveform")
    text += " --misfit " + *misfit;
  if (options.stride > 1) text += fmt::format(" --kernel-every {}", options.stride);
  return options.wants_anisotropy ? text + " --anisotropic-kernels" : text;
}

/// Observed data often cover more stations than a case; an adjoint source is never skipped.
io::TraceFolder find_data(const Invocation& call, const io::Case& input,
                          const io::OutputFolder& output) {
  const bool is_observed = call.has("observed");
  const io::Path folder =
      call.text(is_observed ? "observed" : "adjoint-sources").value_or(specfem_sources(call));
  io::TraceFolder data;
  call.world().together([&] {
    data = io::find_traces(folder, is_observed ? observed_extension(call, folder) : ".adj",
                           input.problem.receivers);
    std::error_code missing;
    if (is_observed && std::filesystem::equivalent(folder, output.seismograms(), missing)) {
      throw InputError(folder.string() +
                       ": the run would overwrite these; choose another --output");
    }
  });
  if (data.strangers.empty()) return data;
  const std::string problem = fmt::format(
      "{}: the case has no receiver for {}{}", folder.string(), data.strangers[0],
      data.strangers.size() > 1 ? fmt::format(" and {} more", data.strangers.size() - 1) : "");
  if (!is_observed) throw InputError(problem + "; add the receiver, or remove the file");
  call.console.warn(problem + ", so the misfit leaves them out.");
  return data;
}

}  // namespace

void run(Invocation& call) {
  if (!call.parse({output_options(), case_options(), device_options(), task_options(),
                   scheduling_options(), restart_options()}))
    return;
  if (run_workload(call)) return;
  runtime::catch_stop_signals();
  with_precision(call, [&]<class Real>(Real) {
    io::Case input = load_case(call);
    const io::OutputFolder output = claim_output(call);
    const Restarts restarts(call, "run", output, input);
    if (restarts.is_finished()) return;
    const Workers machine(call);
    const Simulation<Real> simulation(machine.engine(), input, waves::RunKind::forward);
    warn_of_times(call, input, simulation.axis);
    announce(call, simulation);
    const waves::Subdomain& subdomain = simulation.body.subdomain();
    waves::Restart restart = restarts.plan(subdomain, simulation.axis.dt);
    const io::SnapshotFiles snapshots(output, subdomain, input.snapshots, simulation.axis,
                                      restart.from.has_value());
    const waves::ForwardResult result = waves::run_forward(simulation.body, simulation.axis, {},
                                                           std::move(restart), snapshots.movie());
    write_forward_results(output, input, simulation, result);
    snapshots.publish();
    finish(call, output, summarise(call, simulation, workload_of(subdomain.kinds), result),
           result.loop);
  });
}

void adjoint(Invocation& call) {
  const Options own{
      {"adjoint-sources", "DIR", "NET.STA.CHA.adj files, in forward time"},
      {"observed", "DIR", "or NET.STA.CHA.semd or .semp files, to compare the traces with"},
      {"misfit", "NAME", "how they are compared: waveform, pressure or traveltime (waveform)"}};
  if (!call.parse({own, kernel_options(), output_options(), case_options(), device_options(),
                   task_options(), scheduling_options(), restart_options()}))
    return;
  refuse_workload(call, "adjoint");
  runtime::catch_stop_signals();
  if (call.has("observed") == call.has("adjoint-sources") &&
      (call.has("observed") || specfem_sources(call).empty())) {
    throw InputError("give either --adjoint-sources DIR or --observed DIR, and only one");
  }
  if (call.has("misfit") && !call.has("observed")) throw InputError("--misfit needs --observed");
  const std::array misfits{waves::waveform_misfit, waves::waveform_misfit,
                           waves::traveltime_misfit};
  const auto misfit = call.has("observed")
                          ? misfits[call.choice("misfit", {"waveform", "pressure", "traveltime"})]
                          : waves::linear_misfit;
  waves::AdjointOptions options = kernel_settings(call);

  with_precision(call, [&]<class Real>(Real) {
    io::Case input = load_case(call);
    const io::OutputFolder output = claim_output(call);
    const Restarts restarts(call, adjoint_command(call, options), output, input);
    if (restarts.is_finished()) return;
    io::TraceFolder data = find_data(call, input, output);
    const Workers machine(call);
    const Simulation<Real> simulation(machine.engine(), input, waves::RunKind::adjoint);
    std::vector<waves::Trace> traces;
    call.world().together([&] {
      io::assign_windows(data, input.windows, simulation.axis);
      traces = io::read_traces(data, simulation.body.subdomain(), simulation.axis);
    });

    warn_of_times(call, input, simulation.axis);
    announce(call, simulation);
    if (!call.has("observed")) warn_of_silence(call, traces);
    options.restart = restarts.plan(simulation.body.subdomain(), simulation.axis.dt, traces);
    const waves::AdjointResult result = waves::run_adjoint(
        simulation.body, simulation.axis, misfit(std::move(traces)), std::move(options));
    if (call.has("observed") && result.misfit == 0)
      call.console.warn("the traces fit exactly, so the adjoint sources are all zero.");
    const io::AdjointSummary kernels = io::summarise(result);
    write_forward_results(output, input, simulation, result.forward);
    io::write_kernels(output, result.kernels);
    io::Summary summary = summarise(call, simulation, "adjoint", result.forward);
    summary.adjoint = kernels;
    finish(call, output, summary, result.forward.loop);
  });
}

}  // namespace starsem::cli
