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

void require_pressure_in_fluids(const io::TraceFolder& data, const waves::Domain& domain) {
  for (const io::TraceFile& file : data.files) {
    const auto site = std::ranges::find(domain.receivers, file.receiver, &waves::Site::index);
    if (site == domain.receivers.end() || file.component == waves::pressure_component ||
        domain.matter_at(site->location) == waves::Matter::solid)
      continue;
    throw InputError(
        file.path.string() +
        ": its station is in a fluid, where SPECFEM3D takes the first component as a source of the "
        "potential. Give the misfit's derivative by the pressure in a channel that ends in P, or "
        "by the displacement in another folder, with --adjoint-sources");
  }
}

void require_no_aliasing(std::int64_t stride, const waves::Domain& domain,
                         const waves::TimeAxis& axis, const waves::Measurement& measurement,
                         double stability_limit) {
  if (stride == 1) return;
  const std::int64_t largest =
      waves::largest_stride(domain, axis, measurement.adjoint_sources, stability_limit, stride);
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

std::vector<waves::Trace> MisfitData::read(const waves::Domain& domain,
                                           const waves::TimeAxis& axis) {
  std::vector<waves::Trace> traces;
  call_.world().together([&] {
    io::assign_windows(folder_, input_.windows, axis);
    if (is_specfems_) require_pressure_in_fluids(folder_, domain);
    traces = io::read_traces(folder_, domain, axis);
  });
  const auto is_loud = [](const waves::Trace& trace) {
    return std::ranges::any_of(trace.values, [](double value) { return value != 0; });
  };
  if (measure_ == Measure::linear &&
      call_.world().max(std::ranges::any_of(traces, is_loud) ? 1 : 0) == 0)
    call_.console.warn("the adjoint sources are all zero, and so the kernels will be.");
  return traces;
}

waves::Misfit MisfitData::misfit(std::vector<waves::Trace> traces, const waves::Domain& domain,
                                 double stability_limit) const {
  std::size_t windows = 0;
  for (const io::TraceFile& file : folder_.files)
    windows += std::max<std::size_t>(1, file.windows.size());
  waves::Misfit measure =
      measure_ == Measure::traveltime
          ? waves::traveltime_misfit(std::move(traces), domain, input_.fastest_speed)
      : measure_ == Measure::linear ? waves::linear_misfit(std::move(traces))
                                    : waves::waveform_misfit(std::move(traces));
  return [=, this, &domain, measure = std::move(measure)](
             const std::vector<waves::Seismogram>& seismograms, const waves::TimeAxis& axis) {
    waves::Measurement measurement = measure(seismograms, axis);
    report_omissions(call_.console, input_, domain, measurement.omissions, windows);
    require_no_aliasing(kernel_settings(call_).stride, domain, axis, measurement, stability_limit);
    return measurement;
  };
}

void MisfitData::warn_of_exact_fit(double misfit) const {
  if (call_.has("observed") && misfit == 0)
    call_.console.warn("the traces fit exactly, so the adjoint sources are all zero.");
}

}  // namespace starsem::cli
