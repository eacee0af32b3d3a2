#include "miniapp/cli/misfit_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "miniapp/io/files/text_file.hpp"
#include "miniapp/waves/output/seismograms.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

std::string_view observed_extension(const Invocation& call, const io::Path& folder) {
  const bool has_only_pressure =
      !io::has_traces(folder, ".semd") && io::has_traces(folder, ".semp");
  return call.text("misfit") == "pressure" || has_only_pressure ? ".semp" : ".semd";
}

/// Observed data often cover more stations than a case; an adjoint source is never skipped.
io::TraceFolder find_data(const Invocation& call, const io::Path& folder, const io::Case& input) {
  const bool is_observed = call.has("observed");
  io::TraceFolder data;
  call.world().together([&] {
    data = io::find_traces(folder, is_observed ? observed_extension(call, folder) : ".adj",
                           input.problem.receivers);
  });
  if (data.strangers.empty()) return data;
  const std::string problem = fmt::format(
      "{}: the case has no receiver for {}{}", folder.string(), data.strangers[0],
      data.strangers.size() > 1 ? fmt::format(" and {} more", data.strangers.size() - 1) : "");
  if (!is_observed) throw InputError(problem + "; add the receiver, or remove the file");
  call.console.warn(problem + ", so the misfit leaves them out.");
  return data;
}

/// A file's ending names its field, and so does its channel.
void require_one_field(const io::TraceFolder& data) {
  for (const io::TraceFile& file : data.files) {
    const bool is_pressure = io::lower_case(file.path.extension().string()) == ".semp";
    if (is_pressure == (file.component == waves::pressure_component)) continue;
    throw InputError(
        file.path.string() +
        ": its channel and its ending name different fields; a pressure's file ends in "
        "P.semp, and a displacement's in X, Y, Z, E or N and .semd");
  }
}

void require_pressure_in_fluids(const io::TraceFolder& data, const waves::Survey& survey) {
  for (const io::TraceFile& file : data.files) {
    const auto site = std::ranges::find(survey.receivers, file.receiver, &waves::Site::index);
    if (site == survey.receivers.end() || file.component == waves::pressure_component ||
        survey.domain.matter_at(site->location) == waves::Matter::solid)
      continue;
    throw InputError(
        file.path.string() +
        ": its station is in a fluid, where SPECFEM3D takes the first component as a source of the "
        "potential. Give the misfit's derivative by the pressure in a channel that ends in P, or "
        "by the displacement in another folder, with --adjoint-sources");
  }
}

void require_no_aliasing(std::int64_t stride, const waves::Survey& survey, const TimeAxis& axis,
                         const waves::Measurement& measurement, double stability_limit) {
  if (stride == 1) return;
  const std::int64_t largest =
      waves::largest_stride(survey, axis, measurement.adjoint_sources, stability_limit, stride);
  if (largest == stride) return;
  throw InputError(fmt::format(
      "--kernel-every {}: the kernels would alias; use {} or less. Smoother sources and adjoint "
      "sources allow more: filter the data, and taper their ends with a [[window]]",
      stride, largest));
}

/// In the order of waves::Flaw.
constexpr std::array flaw_texts{"no wave can have arrived yet",
                                "the computed trace holds only noise",
                                "the observed trace is dead, or holds only noise",
                                "the traces are half a window or more apart",
                                "the traces have opposite signs",
                                "the traces are not alike"};

std::string line_of(const io::Case& input, const waves::Survey& survey,
                    const waves::Omission& omission) {
  const auto& [receiver, component, window, flaw] = omission;
  return fmt::format("  {} {}{}: {}\n", survey.receiver(receiver).name,
                     (input.output.is_geographic ? "ENZP" : "XYZP")[component],
                     window ? fmt::format(" from {:g} to {:g} s", window->first, window->last) : "",
                     flaw_texts[static_cast<int>(flaw)]);
}

/// Names the windows that a misfit has left out, or refuses if those are all `windows` of them.
void report_omissions(const Console& console, const io::Case& input, const waves::Survey& survey,
                      const std::vector<waves::Omission>& omissions, std::size_t windows) {
  std::string own;
  for (const waves::Omission& omission : omissions) own += line_of(input, survey, omission);
  std::istringstream all(fmt::to_string(fmt::join(console.world.gather(own), "")));
  std::vector<std::string> lines;
  for (std::string line; std::getline(all, line);) lines.push_back(line);
  if (lines.empty()) return;
  std::ranges::sort(lines);
  if (lines.size() == windows) {
    throw InputError(
        fmt::format("--misfit traveltime: no delay can be measured; put the windows on arrivals "
                    "that both traces have, or use --misfit waveform\n{}",
                    fmt::join(lines, "\n")));
  }
  console.warn(
      fmt::format("the misfit leaves out {} of {} traveltimes, which cannot be measured:\n{}",
                  lines.size(), windows, fmt::join(lines, "\n")));
}

/// The files that the options name, and how they are to be used.
struct Data {
  io::TraceFolder folder;
  bool is_linear = false;    ///< they are adjoint sources
  bool is_specfems = false;  ///< the folder is SEM/ of a SPECFEM3D case
};

Data choose_data(const Invocation& call, const io::Case& input, const io::Path& default_sources) {
  const bool is_observed = call.has("observed");
  if (is_observed && call.has("adjoint-sources"))
    throw InputError("give either --adjoint-sources DIR or --observed DIR, and only one");
  if (call.has("misfit") && !is_observed) throw InputError("--misfit needs --observed");
  call.choice("misfit", {"waveform", "pressure", "traveltime"});
  const std::optional<std::string> named = call.text(is_observed ? "observed" : "adjoint-sources");
  if (!named && default_sources.empty()) {
    Data silence;
    for (std::size_t receiver = 0; receiver < input.problem.receivers.size(); ++receiver) {
      for (int c = 0; c < 3; ++c) silence.folder.files.push_back({{}, receiver, c});
    }
    return silence;
  }
  const io::TraceFolder folder = find_data(call, named.value_or(default_sources), input);
  if (is_observed) require_one_field(folder);
  std::error_code missing;
  return {
      folder, !is_observed,
      !is_observed && (!named || std::filesystem::equivalent(*named, default_sources, missing))};
}

waves::Objective objective_of(const Invocation& call, const io::Case& input, Data data,
                              const waves::Survey& survey, const TimeAxis& axis,
                              double stability_limit) {
  std::vector<waves::Trace> traces;
  call.world().together([&] {
    io::assign_windows(data.folder, input.windows, axis);
    if (data.is_specfems) require_pressure_in_fluids(data.folder, survey);
    traces = io::read_traces(data.folder, survey, axis);
  });
  const auto is_loud = [](const waves::Trace& trace) {
    return std::ranges::any_of(trace.values, [](double value) { return value != 0; });
  };
  if (data.is_linear && call.world().max(std::ranges::any_of(traces, is_loud) ? 1 : 0) == 0)
    call.console.warn("the adjoint sources are all zero, and so the kernels will be.");

  std::size_t windows = 0;
  for (const io::TraceFile& file : data.folder.files)
    windows += std::max<std::size_t>(1, file.windows.size());
  waves::Misfit measure = call.text("misfit") == "traveltime"
                              ? waves::traveltime_misfit(traces, survey, input.fastest_speed)
                          : data.is_linear ? waves::linear_misfit(traces)
                                           : waves::waveform_misfit(traces);
  auto misfit = [=, &call, &input, &survey, measure = std::move(measure)](
                    const std::vector<waves::Seismogram>& seismograms, const TimeAxis& /*axis*/) {
    waves::Measurement measurement = measure(seismograms, axis);
    report_omissions(call.console, input, survey, measurement.omissions, windows);
    require_no_aliasing(kernel_settings(call).stride, survey, axis, measurement, stability_limit);
    if (call.has("observed") && total_misfit(survey, measurement) == 0)
      call.console.warn("the traces fit exactly, so the adjoint sources are all zero.");
    return measurement;
  };
  // A traveltime is judged against all the motion at its receiver.
  waves::Channels needed = call.text("misfit") == "traveltime" ? codelets::channels::all : 0;
  for (const io::TraceFile& file : data.folder.files) {
    needed |= file.component == waves::pressure_component ? codelets::channels::pressure
                                                          : codelets::channels::displacement;
  }
  return {std::move(misfit), std::move(traces), needed};
}

}  // namespace

Options misfit_options() {
  return {{"adjoint-sources", "DIR", "NET.STA.CHA.adj files, in forward time"},
          {"observed", "DIR", "or NET.STA.CHA.semd or .semp files, to compare the traces with"},
          {"misfit", "NAME", "how they are compared: waveform, pressure or traveltime (waveform)"}};
}

void set_objective(const Invocation& call, waves::WaveWorkload& workload,
                   const io::Path& default_sources) {
  const Data data = choose_data(call, workload.input, default_sources);
  io::add_traces(workload.files, data.folder, call.world());
  workload.objective =
      std::bind_front(objective_of, std::cref(call), std::cref(workload.input), data);
}

}  // namespace starsem::cli
