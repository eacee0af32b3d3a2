#include "miniapp/cli/misfit_data.hpp"

#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

using Maker = std::function<waves::Objective(const waves::Objectives&)>;

Maker observed_in(const Invocation& call, waves::WaveWorkload& workload, const io::Path& path) {
  const std::string name = call.text("misfit").value_or("waveform");
  waves::Processing processing = workload.input.processing;
  if (name == "pressure") processing.quantity = Quantity::pressure;
  const auto measure = static_cast<waves::Measure>(
      std::ranges::find(waves::measure_names, name == "pressure" ? "waveform" : name) -
      waves::measure_names.begin());
  std::vector<io::RecordingFile> files;
  call.world().together([&] { files = io::find_recordings(path, processing.quantity); });
  io::add_traces(workload.files, files, workload.input.problem.receivers, call.world());
  return [=](const waves::Objectives& make) {
    return make.observed(measure,
                         io::recordings_for(files, make.survey, make.axis, processing.date),
                         processing, path.string());
  };
}

Maker adjoint_sources_in(const Invocation& call, waves::WaveWorkload& workload,
                         const io::Path& folder, bool are_specfems) {
  std::vector<io::SourceFile> files;
  call.world().together(
      [&] { files = io::find_adjoint_sources(folder, workload.input.problem.receivers); });
  io::add_traces(workload.files, files, call.world());
  return [=, &input = workload.input](const waves::Objectives& make) {
    return make.adjoint_sources(files, input.processing.windows, are_specfems);
  };
}

Maker choose_data(const Invocation& call, waves::WaveWorkload& workload,
                  const io::Path& default_sources) {
  if (call.has("observed") && call.has("adjoint-sources"))
    throw InputError("give either --adjoint-sources DIR or --observed DIR, and only one");
  if (call.has("misfit") && !call.has("observed")) throw InputError("--misfit needs --observed");
  call.choice("misfit", {"waveform", "pressure", "traveltime", "correlation", "envelope"});
  if (const auto path = call.text("observed")) return observed_in(call, workload, *path);
  const io::Path folder = call.text("adjoint-sources").value_or(default_sources);
  if (folder.empty() && !call.has("adjoint-sources")) {
    return [&input = workload.input](const waves::Objectives& make) {
      return make.silence(input.processing);
    };
  }
  std::error_code missing;
  return adjoint_sources_in(call, workload, folder,
                            std::filesystem::equivalent(folder, default_sources, missing));
}

}  // namespace

Options misfit_options() {
  return {{"adjoint-sources", "DIR", "NET.STA.CHA.adj files, in forward time"},
          {"observed", "DIR", "or traces to compare with, as SAC, miniSEED, ASDF or text"},
          {"misfit", "NAME",
           "how: waveform, pressure, traveltime, correlation or envelope (waveform)"}};
}

void set_objective(const Invocation& call, waves::WaveWorkload& workload,
                   const io::Path& default_sources) {
  workload.objective = [&workload, make = choose_data(call, workload, default_sources)](
                           const waves::Survey& survey, const TimeAxis& axis, double limit) {
    const waves::Objectives objectives{survey, axis, workload.input.fastest_speed, workload.warn};
    return objectives.without_aliasing(make(objectives), workload.options.stride, limit);
  };
}

}  // namespace starsem::cli
