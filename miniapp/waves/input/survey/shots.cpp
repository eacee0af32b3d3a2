// The tables [[shot]].
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "miniapp/io/files/text_file.hpp"
#include "miniapp/io/folder/output_folder.hpp"
#include "miniapp/io/traces/recording_files.hpp"
#include "miniapp/waves/input/sections.hpp"

namespace starsem::io {
namespace {

constexpr std::size_t max_shots = 100'000;

struct EventFiles {
  std::string name;
  Path sources, stations;
};

/// A file such as CMTSOLUTION_NAME or NAME.cmt, or a folder NAME with a CMTSOLUTION in it.
std::optional<EventFiles> event_at(const Path& path) {
  const std::string name = path.filename();
  std::error_code unreadable;
  for (const std::string word : {"CMTSOLUTION", "FORCESOLUTION"}) {
    for (const Path& folder : {path, path / "DATA"}) {
      if (std::filesystem::exists(folder / word, unreadable))
        return EventFiles{name, folder / word, folder / "STATIONS"};
    }
    const std::size_t at = lower_case(name).find(lower_case(word));
    if (at == std::string::npos || name.ends_with('~')) continue;
    std::string rest = std::string(name).erase(at, word.size());
    rest.erase(0, rest.find_first_not_of("._-"));
    rest.erase(rest.find_last_not_of("._-") + 1);
    return EventFiles{rest.empty() ? name : rest, path,
                      path.parent_path() / std::string(name).replace(at, word.size(), "STATIONS")};
  }
  if (lower_case(path.extension().string()) != ".cmt") return std::nullopt;
  return EventFiles{path.stem(), path, path.parent_path() / ("STATIONS_" + path.stem().string())};
}

/// One table for each event of the folder. Its other keys go to their sources.
toml::array tables_of_folder(const Entry& entry, const Reading& input) {
  const Section section(entry, {"folder", "vertical", "convention", "function", "half_duration"});
  toml::array tables;
  for (const Path& path : files_in(std::filesystem::absolute(input.path_at(section, "folder")))) {
    const std::optional<EventFiles> event = event_at(path);
    if (!event) continue;
    toml::table source = section.table();
    source.erase("folder");
    source.insert("file", event->sources.string());
    toml::table shot{{"name", event->name}, {"source", toml::array{source}}};
    if (std::error_code missing; std::filesystem::exists(event->stations, missing)) {
      toml::table stations{{"file", event->stations.string()}};
      if (source.contains("vertical")) stations.insert("vertical", *source.get("vertical"));
      shot.insert("receiver", toml::array{stations});
    }
    tables.push_back(std::move(shot));
  }
  if (tables.empty())
    section["folder"].refuse(
        "has no event; name them CMTSOLUTION_NAME, NAME.cmt or NAME/CMTSOLUTION");
  return tables;
}

/// The resolved case then names every shot.
void expand_folders(const Section& root, const Reading& input) {
  const std::vector<Entry> entries = root["shot"].list();
  toml::array& list = *root.table()["shot"].as_array();
  for (std::size_t e = entries.size(); e-- > 0;) {
    if (!root.table()["shot"][e]["folder"]) continue;
    toml::array tables = tables_of_folder(entries[e], input);
    list.insert(list.erase(list.begin() + static_cast<std::ptrdiff_t>(e)), tables.begin(),
                tables.end());
  }
  if (list.empty() || list.size() > max_shots)
    root["shot"].refuse(fmt::format("must have from 1 to {} shots", max_shots));
}

std::string read_name(const Entry& entry, std::set<std::string>& taken) {
  const std::string name = entry.text();
  if (!is_shot_name(name)) {
    entry.refuse(fmt::format(
        "'{}' becomes a folder's name, so write it in at most 64 letters, digits, '_', '-' and '.'",
        excerpt(name)));
  }
  if (!taken.insert(lower_case(name)).second) entry.refuse(name + " is used twice; rename one");
  return name;
}

}  // namespace

void read_shots(const Section& root, Reading& input) {
  for (const char* key : {"source", "noise", "plane_wave", "adjoint_field", "snapshots"}) {
    if (const auto other = root.find(key))
      other->refuse("does not go with [[shot]]; leave one out");
  }
  expand_folders(root, input);
  if (const auto common = root.find("receiver")) read_receivers(*common, input);
  const std::vector<waves::Receiver> common = input.problem.receivers;
  const waves::Processing usual = input.processing;
  std::set<std::string> names;
  for (const Entry& entry : root["shot"].list()) {
    const Section section(entry,
                          {"name", "source", "receiver", "window", "origin_time", "observed"});
    NamedShot& shot = input.shots.emplace_back();
    shot.name = read_name(section.get("name", fmt::format("{:04}", input.shots.size())), names);
    const auto own = section.find("receiver");
    static_cast<waves::Shot&>(input.problem) = {.receivers = own ? decltype(common){} : common};
    input.processing = usual;
    input.time.date = 0;
    const double earliest = std::exchange(input.earliest_start, 0);
    read_sources(section["source"], input);
    shot.start = input.earliest_start;
    input.earliest_start = std::min(earliest, shot.start);
    for (waves::Source& source : input.problem.sources) source.name += " of shot " + shot.name;
    if (own || !root.find("receiver"))
      read_receivers(section.get("receiver", toml::array{}), input);
    check_specfem_case(section, input);
    if (input.time.date == 0) input.time.date = usual.date;
    read_origin_time(section, input);
    input.processing.date = input.time.date;
    if (const auto windows = section.find("window") ? section.find("window") : root.find("window"))
      read_windows(*windows, input);
    if (section.find("observed")) shot.observed = input.path_at(section, "observed");
    shot.survey = input.problem;
    shot.processing = input.processing;
  }
  static_cast<waves::Shot&>(input.problem) = input.shots[0].survey;
  input.processing = input.shots[0].processing;
  input.time.date = input.processing.date;
}

}  // namespace starsem::io
