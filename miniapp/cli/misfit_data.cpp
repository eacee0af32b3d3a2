#include "miniapp/cli/misfit_data.hpp"

#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

using Maker = std::function<waves::Objective(const waves::Objectives&)>;

/// What a case has for one of its shots, or for its only one.
struct ShotView {
  const std::vector<waves::Receiver>& receivers;
  const waves::Processing& processing;
  std::string name{};
  io::Path observed{};
  bool starts_with_run = true;  ///< as it would alone

  /// Its part of a folder that has the data of all shots.
  io::Path within(const io::Path& folder) const {
    if (name.empty()) return folder;
    for (const char* ending : {"", ".h5", ".asdf", ".mseed"}) {
      if (std::error_code missing; std::filesystem::exists(folder / (name + ending), missing))
        return folder / (name + ending);
    }
    return folder / name;
  }
};

Maker observed_in(const Invocation& call, io::InputFiles& inputs, const ShotView& shot) {
  if (shot.observed.empty() && !call.has("observed"))
    throw InputError("shot " + shot.name +
                     " has no data; give it 'observed', or add --observed DIR");
  const io::Path path =
      shot.observed.empty() ? shot.within(call.text("observed").value_or("")) : shot.observed;
  const std::string name = call.text("misfit").value_or("waveform");
  waves::Processing processing = shot.processing;
  if (name == "pressure") processing.quantity = Quantity::pressure;
  const auto measure = static_cast<waves::Measure>(
      std::ranges::find(waves::measure_names, name == "pressure" ? "waveform" : name) -
      waves::measure_names.begin());
  std::vector<io::RecordingFile> files;
  call.world().together([&] { files = io::find_recordings(path, processing.quantity); });
  io::add_traces(inputs, files, shot.receivers, call.world());
  return [=](const waves::Objectives& make) {
    return make.observed(measure,
                         io::recordings_for(files, make.survey, make.axis, processing.date),
                         processing, path.string());
  };
}

Maker choose_data(const Invocation& call, waves::WaveWorkload& workload, const ShotView& shot,
                  const io::Path& default_sources) {
  if (has_observed(call, workload.input)) return observed_in(call, workload.files, shot);
  if (default_sources.empty() && !call.has("adjoint-sources"))
    return [shot](const waves::Objectives& make) { return make.silence(shot.processing); };
  // Each of SPECFEM3D's simultaneous runs has a folder of its own.
  const io::Path usual = default_sources.parent_path() / shot.name / default_sources.filename();
  const io::Path folder =
      call.has("adjoint-sources") ? shot.within(call.text("adjoint-sources").value_or("")) : usual;
  std::vector<io::SourceFile> files;
  call.world().together([&] { files = io::find_adjoint_sources(folder, shot.receivers); });
  io::add_traces(workload.files, files, call.world());
  std::error_code missing;
  const bool are_specfems =
      !default_sources.empty() && std::filesystem::equivalent(folder, usual, missing);
  if (are_specfems && !shot.starts_with_run) {
    throw InputError(folder.string() +
                     ": SPECFEM3D would start this run later than another, and StarSEM starts all "
                     "together; give their sources the same duration, or run each case by itself");
  }
  return [=](const waves::Objectives& make) {
    return make.adjoint_sources(files, shot.processing.windows, are_specfems);
  };
}

}  // namespace

Options misfit_options() {
  return {{"adjoint-sources", "DIR", "NET.STA.CHA.adj files, in forward time"},
          {"observed", "DIR", "or traces to compare with, as SAC, miniSEED, ASDF or text"},
          {"misfit", "NAME",
           "how: waveform, pressure, traveltime, correlation or envelope (waveform)"}};
}

bool has_observed(const Invocation& call, const io::Case& input) {
  const auto names_data = [](const io::NamedShot& shot) { return !shot.observed.empty(); };
  return call.has("observed") ||
         (!call.has("adjoint-sources") && std::ranges::any_of(input.shots, names_data));
}

void set_objective(const Invocation& call, waves::WaveWorkload& workload,
                   const io::Path& default_sources) {
  const io::Case& input = workload.input;
  if (call.has("observed") && call.has("adjoint-sources"))
    throw InputError("give either --adjoint-sources DIR or --observed DIR, and only one");
  if (call.has("misfit") && !has_observed(call, input))
    throw InputError("--misfit needs --observed");
  call.choice("misfit", {"waveform", "pressure", "traveltime", "correlation", "envelope"});
  std::vector<Maker> makers;
  const auto add = [&](const ShotView& shot) {
    makers.push_back(choose_data(call, workload, shot, default_sources));
  };
  if (input.shots.empty()) add({input.problem.receivers, input.processing});
  double earliest = 0;
  for (const io::NamedShot& shot : input.shots) earliest = std::min(earliest, shot.start);
  for (const auto& [name, survey, processing, observed, start] : input.shots) {
    workload.files.digest *= 31;  // Two shots' data may have changed places.
    add({survey.receivers, processing, name, observed, start == earliest});
  }
  workload.objective = [makers, stride = workload.options.stride](const waves::Objectives& make,
                                                                  std::size_t shot, double limit) {
    return make.without_aliasing(makers[shot](make), stride, limit);
  };
}

}  // namespace starsem::cli
