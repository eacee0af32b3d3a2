#include "miniapp/waves/input/traces.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "miniapp/io/files/text_file.hpp"
#include "miniapp/io/traces/seismic_unix.hpp"
#include "miniapp/io/traces/series.hpp"
#include "miniapp/waves/misfit/resampling.hpp"
#include "miniapp/waves/model/integration.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

std::map<std::string, std::size_t> places_by_name(const std::vector<waves::Receiver>& receivers) {
  std::map<std::string, std::size_t> index;
  for (std::size_t r = 0; r < receivers.size(); ++r) index[receivers[r].name] = r;
  return index;
}

/// Of NET.STA.CHA and an ending.
std::optional<int> component_in(const Path& path) {
  const std::size_t found =
      std::string_view("xyzpen").find(lower_case(path.stem().string()).back());
  return found == std::string_view::npos ? std::nullopt : std::optional<int>(found % 4);
}

/// SPECFEM3D takes those of the pressure for the first component.
std::vector<SourceFile> su_sources_in(const Path& folder, std::size_t stations) {
  std::map<std::string, std::vector<Path>> of_component;
  for (const Path& path : files_in(folder)) {
    if (const auto component = su_component_of(path)) of_component[*component].push_back(path);
  }
  std::vector<SourceFile> files;
  for (const auto& [name, paths] : of_component) {
    for (std::size_t r = 0; std::vector<double> & samples : read_su_traces(paths, stations))
      files.push_back({paths[0], r++, name == "p" ? 0 : name[1] - 'x', std::move(samples)});
  }
  return files;
}

void require_distinct(const std::vector<SourceFile>& files) {
  std::map<std::pair<std::size_t, int>, Path> taken;
  for (const SourceFile& file : files) {
    const auto [first, is_new] = taken.try_emplace({file.receiver, file.component}, file.path);
    if (is_new) continue;
    throw InputError(fmt::format("{} and {} are the same component; remove one",
                                 first->second.string(), file.path.filename().string()));
  }
}

/// The pressure is −χ̈, so the derivative by it is minus the second integral of that by χ, from the
/// end.
void turn_to_pressure(waves::Trace& trace, double dt) {
  std::ranges::reverse(trace.values);
  waves::integrate_twice(trace.values, dt);
  std::ranges::reverse(trace.values);
  for (double& value : trace.values) value = -value;
  trace.component = waves::pressure_component;
}

void require_first_component(const SourceFile& file, const std::vector<SourceFile>& files) {
  const auto is_first = [&](const SourceFile& other) {
    return other.receiver == file.receiver && other.component == 0;
  };
  if (std::ranges::any_of(files, is_first)) return;
  throw InputError(
      file.path.string() +
      ": its station is in a fluid, where SPECFEM3D takes only the first component, as a source of "
      "the potential. Give that, or the misfit's derivative by the pressure in a channel that ends "
      "in P");
}

}  // namespace

std::vector<Recording> recordings_for(const std::vector<RecordingFile>& files,
                                      const waves::Survey& survey, const TimeAxis& axis,
                                      double date) {
  std::set<std::string> own;
  for (std::size_t r = 0; r < survey.receivers.size(); ++r) {
    const std::string& name = survey.receiver(r).name;
    own.insert({name, name.substr(std::min(name.find('.'), name.size()))});
  }
  std::vector<Recording> recordings;
  const auto needs = [&](const std::string& station) { return own.contains(station); };
  const auto take = [&](Recording recording) {
    waves::trim(recording, axis, date);
    recordings.push_back(std::move(recording));
  };
  survey.domain.engine.world().together([&] { read_recordings(files, {needs, take, axis}); });
  return recordings;
}

std::vector<SourceFile> find_adjoint_sources(const Path& folder,
                                             const std::vector<waves::Receiver>& receivers) {
  const auto index = places_by_name(receivers);
  std::vector<SourceFile> files = su_sources_in(folder, receivers.size());
  std::vector<std::string> strangers;
  for (const Path& path : files_in(folder)) {
    if (lower_case(path.extension().string()) != ".adj" || su_component_of(path)) continue;
    // A name without a station, such as trace.adj, is that of a script's scratch.
    if (!path.stem().has_extension()) continue;
    const auto receiver = index.find(path.stem().stem());
    if (receiver == index.end()) {
      strangers.push_back(path.filename());
      continue;
    }
    const std::optional<int> component = component_in(path);
    if (!component)
      throw InputError(path.string() + ": the channel must end in X or E, Y or N, Z, or P");
    files.push_back({path, receiver->second, *component});
  }
  require_distinct(files);
  if (files.empty()) {
    throw InputError(fmt::format("{}: has no file for any receiver; name them as in {}.HXZ.adj",
                                 folder.string(),
                                 receivers.empty() ? "NET.STA" : receivers[0].name));
  }
  if (strangers.empty()) return files;
  throw InputError(
      fmt::format("{}: the case has no receiver for {}{}; add the receiver, or remove the file",
                  folder.string(), strangers[0],
                  strangers.size() > 1 ? fmt::format(" and {} more", strangers.size() - 1) : ""));
}

std::vector<double> values_of(const SourceFile& file, TimeAxis axis, bool may_start_at_any_time) {
  if (file.samples.empty()) {
    if (may_start_at_any_time) axis.start = read_series(file.path)[0].time;
    return read_series_on(file.path, axis);
  }
  if (std::ssize(file.samples) == axis.steps) return file.samples;
  throw InputError(fmt::format(
      "{}: has {} samples for each station, but the run has {} steps; give a trace for each "
      "station, and a sample for each step",
      file.path.string(), file.samples.size(), axis.steps));
}

std::vector<waves::Trace> read_adjoint_sources(const std::vector<SourceFile>& files,
                                               const std::vector<waves::WindowRule>& rules,
                                               const waves::Survey& survey, const TimeAxis& axis,
                                               bool are_specfems) {
  waves::require_within(rules, axis);
  std::vector<waves::Trace> traces;
  bool has_any = false;
  for (const SourceFile& file : files) {
    std::vector<waves::Window> windows = waves::windows_for(rules, file.receiver, file.component);
    if (windows.empty() && !rules.empty()) continue;
    has_any = true;
    const auto site = std::ranges::find(survey.receivers, file.receiver, &waves::Site::index);
    if (site == survey.receivers.end()) continue;
    const bool is_of_potential = (are_specfems || !file.samples.empty()) &&
                                 file.component != waves::pressure_component &&
                                 survey.domain.matter_at(site->location) == waves::Matter::fluid;
    if (is_of_potential && file.component > 0) {
      require_first_component(file, files);
      continue;
    }
    traces.push_back({static_cast<std::size_t>(site - survey.receivers.begin()), file.component,
                      values_of(file, axis, are_specfems), std::move(windows)});
    if (is_of_potential) turn_to_pressure(traces.back(), axis.dt);
  }
  if (!has_any) waves::refuse_idle_windows(rules);
  return traces;
}

/// The ranks share the reading, and add up its checksums.
void add_traces(InputFiles& inputs, const std::vector<SourceFile>& files,
                const runtime::World& world) {
  std::uint32_t sum = 0;
  world.together([&] {
    for (std::size_t f = world.rank(); f < files.size(); f += world.size()) {
      InputFiles one{.digest =
                         static_cast<std::uint32_t>(4 * files[f].receiver + files[f].component)};
      const InputFiles::Watch watch(one);
      const std::vector<double>& samples = files[f].samples;
      samples.empty() ? InputFiles::note_whole(files[f].path)
                      : InputFiles::note(files[f].path, fmt::to_string(fmt::join(samples, " ")));
      sum += one.digest;
    }
  });
  inputs.digest += static_cast<std::uint32_t>(std::llround(world.sum(sum)));
  for (const SourceFile& file : files) inputs.paths.insert(file.path);
}

/// Only a text file's name tells which trace it is for.
void add_traces(InputFiles& inputs, const std::vector<RecordingFile>& files,
                const std::vector<waves::Receiver>& receivers, const runtime::World& world) {
  const auto index = places_by_name(receivers);
  std::vector<SourceFile> used;
  for (const auto& [path, format, quantity] : files) {
    if (format != RecordingFile::Format::text) {
      used.push_back({path, 0, 0});
    } else if (const auto receiver = index.find(path.stem().stem()); receiver != index.end()) {
      used.push_back({path, receiver->second, component_in(path).value_or(0)});
    }
  }
  add_traces(inputs, used, world);
}

}  // namespace starsem::io
