#include "miniapp/cli/misfit_data.hpp"

#include <fmt/format.h>

#include <algorithm>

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
    misfit_ = waves::traveltime_misfit;
  const std::optional<std::string> named = call.text(is_observed ? "observed" : "adjoint-sources");
  if (named || !default_sources.empty()) {
    folder_ = find_data(call, named.value_or(default_sources), input);
    if (!is_observed) misfit_ = waves::linear_misfit;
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

std::vector<waves::Trace> MisfitData::read(const waves::Subdomain& subdomain,
                                           const waves::TimeAxis& axis) {
  std::vector<waves::Trace> traces;
  call_.world().together([&] {
    io::assign_windows(folder_, input_.windows, axis);
    traces = io::read_traces(folder_, subdomain, axis);
  });
  const auto is_loud = [](const waves::Trace& trace) {
    return std::ranges::any_of(trace.values, [](double value) { return value != 0; });
  };
  if (misfit_ == waves::linear_misfit &&
      call_.world().max(std::ranges::any_of(traces, is_loud) ? 1 : 0) == 0)
    call_.console.warn("the adjoint sources are all zero, and so the kernels will be.");
  return traces;
}

void MisfitData::warn_of_exact_fit(double misfit) const {
  if (call_.has("observed") && misfit == 0)
    call_.console.warn("the traces fit exactly, so the adjoint sources are all zero.");
}

}  // namespace starsem::cli
