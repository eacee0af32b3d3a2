#include "miniapp/cli/misfit_data.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "miniapp/cli/omissions.hpp"
#include "miniapp/io/files/text_file.hpp"
#include "miniapp/waves/misfit/kernel_stride.hpp"
#include "miniapp/waves/misfit/traveltime.hpp"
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

}  // namespace

Options misfit_options() {
  return {{"adjoint-sources", "DIR", "NET.STA.CHA.adj files, in forward time"},
          {"observed", "DIR", "or NET.STA.CHA.semd or .semp files, to compare the traces with"},
          {"misfit", "NAME", "how they are compared: waveform, pressure or traveltime (waveform)"}};
}

MisfitData::MisfitData(const Invocation& call, const io::Case& input,
                       const io::Path& default_sources)
    : call_(call), input_(input) {
  const bool is_observed = call.has("observed");
  if (is_observed && call.has("adjoint-sources"))
    throw InputError("give either --adjoint-sources DIR or --observed DIR, and only one");
  if (call.has("misfit") && !is_observed) throw InputError("--misfit needs --observed");
  if (call.choice("misfit", {"waveform", "pressure", "traveltime"}) == 2)
    measure_ = Measure::traveltime;
  const std::optional<std::string> named = call.text(is_observed ? "observed" : "adjoint-sources");
  if (named || !default_sources.empty()) {
    folder_ = find_data(call, named.value_or(default_sources), input);
    if (is_observed) {
      require_one_field(folder_);
      return;
    }
    measure_ = Measure::linear;
    std::error_code missing;
    is_specfems_ = !named || std::filesystem::equivalent(*named, default_sources, missing);
    return;
  }
  for (std::size_t receiver = 0; receiver < input.problem.receivers.size(); ++receiver) {
    for (int c = 0; c < 3; ++c) folder_.files.push_back({{}, receiver, c});
  }
}

io::InputFiles MisfitData::files() const {
  io::InputFiles all = input_.files;
  io::add_traces(all, folder_, call_.world());
  return all;
}

std::vector<waves::Trace> MisfitData::read(const waves::Survey& survey, const TimeAxis& axis) {
  std::vector<waves::Trace> traces;
  call_.world().together([&] {
    io::assign_windows(folder_, input_.windows, axis);
    if (is_specfems_) require_pressure_in_fluids(folder_, survey);
    traces = io::read_traces(folder_, survey, axis);
  });
  const auto is_loud = [](const waves::Trace& trace) {
    return std::ranges::any_of(trace.values, [](double value) { return value != 0; });
  };
  if (measure_ == Measure::linear &&
      call_.world().max(std::ranges::any_of(traces, is_loud) ? 1 : 0) == 0)
    call_.console.warn("the adjoint sources are all zero, and so the kernels will be.");
  return traces;
}

waves::Objective MisfitData::objective(const waves::Survey& survey, const TimeAxis& axis,
                                       double stability_limit) {
  std::vector<waves::Trace> traces = read(survey, axis);
  std::size_t windows = 0;
  for (const io::TraceFile& file : folder_.files)
    windows += std::max<std::size_t>(1, file.windows.size());
  waves::Misfit measure = measure_ == Measure::traveltime
                              ? waves::traveltime_misfit(traces, survey, input_.fastest_speed)
                          : measure_ == Measure::linear ? waves::linear_misfit(traces)
                                                        : waves::waveform_misfit(traces);
  auto misfit = [=, this, &survey, measure = std::move(measure)](
                    const std::vector<waves::Seismogram>& seismograms, const TimeAxis& /*axis*/) {
    waves::Measurement measurement = measure(seismograms, axis);
    report_omissions(call_.console, input_, survey, measurement.omissions, windows);
    require_no_aliasing(kernel_settings(call_).stride, survey, axis, measurement, stability_limit);
    if (call_.has("observed") && total_misfit(survey, measurement) == 0)
      call_.console.warn("the traces fit exactly, so the adjoint sources are all zero.");
    return measurement;
  };
  return {std::move(misfit), std::move(traces)};
}

}  // namespace starsem::cli
