#include "miniapp/waves/input/traces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "miniapp/io/files/text_file.hpp"
#include "miniapp/io/traces/series.hpp"
#include "miniapp/waves/misfit/resampling.hpp"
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
  std::vector<SourceFile> files;
  std::vector<std::string> strangers;
  std::map<std::pair<std::size_t, int>, Path> taken;
  for (const Path& path : files_in(folder)) {
    if (lower_case(path.extension().string()) != ".adj") continue;
    const auto receiver = index.find(path.stem().stem());
    if (receiver == index.end()) {
      strangers.push_back(path.filename());
      continue;
    }
    const std::optional<int> component = component_in(path);
    if (!component)
      throw InputError(path.string() + ": the channel must end in X or E, Y or N, Z, or P");
    files.push_back({path, receiver->second, *component});
    if (const auto [first, is_new] = taken.try_emplace({receiver->second, *component}, path);
        !is_new) {
      throw InputError(fmt::format("{} and {} are the same component; remove one",
                                   first->second.string(), path.filename().string()));
    }
  }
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

std::vector<waves::Trace> read_adjoint_sources(const std::vector<SourceFile>& files,
                                               const std::vector<waves::WindowRule>& rules,
                                               const waves::Survey& survey, const TimeAxis& axis) {
  waves::require_within(rules, axis);
  std::vector<waves::Trace> traces;
  bool has_any = false;
  for (const auto& [path, receiver, component] : files) {
    std::vector<waves::Window> windows = waves::windows_for(rules, receiver, component);
    if (windows.empty() && !rules.empty()) continue;
    has_any = true;
    const auto site = std::ranges::find(survey.receivers, receiver, &waves::Site::index);
    if (site == survey.receivers.end()) continue;
    traces.push_back({static_cast<std::size_t>(site - survey.receivers.begin()), component,
                      read_series_on(path, axis), std::move(windows)});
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
      InputFiles::note_whole(files[f].path);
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
