#include "miniapp/io/folder/result_list.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "miniapp/io/files/text_file.hpp"
#include "miniapp/io/folder/run_label.hpp"
#include "miniapp/io/tables/survey_files.hpp"

namespace starsem::io {
namespace {

namespace fs = std::filesystem;

const std::set<Path>& single_results() {
  static const std::set<Path> names = [] {
    const OutputFolder in;
    std::set all{in.summary(),  in.resolved_case(), in.asdf(),  in.inventory(),
                 in.timeline(), in.task_graph(),    in.suite(), in.source_kernels()};
    for (const Path& file : {in.kernels(), in.noise(), in.volume(), in.surface(), in.fields()})
      all.insert({file, index_of(file)});
    return all;
  }();
  return names;
}

/// NET.STA, if the file has the name of a seismogram.
std::optional<std::string> station_of(const Path& file) {
  const Path trace =
      file.extension() == ".sac" || file.extension() == ".mseed" ? file.stem() : file.filename();
  const std::string channel = trace.stem().extension();
  const std::string station = trace.stem().stem();
  const bool is_seismogram =
      std::ranges::count(trace_extensions, trace.extension().string()) > 0 && channel.size() == 4 &&
      station.find('.') != std::string::npos &&
      std::ranges::none_of(trace.string(), [](unsigned char c) { return std::isspace(c) != 0; });
  return is_seismogram ? std::optional(station) : std::nullopt;
}

/// Such as 0_dx_SU.
bool is_gather(const Path& file) {
  const std::string name = file.filename();
  return name.starts_with("0_") && name.ends_with("_SU") && name.size() <= 8;
}

bool is_result_name(const Path& name) {
  const OutputFolder in;
  if (single_results().contains(name)) return true;
  const bool has_traces = station_of(name) || is_gather(name);
  if (name.parent_path() == in.seismograms())
    return has_traces || (is_shot_name(name.stem().string()) && name == in.asdf(name.stem()));
  const std::string shot = name.parent_path().filename();
  return is_shot_name(shot) && name.parent_path() == in.seismograms(shot) &&
         (has_traces || name == in.inventory(shot));
}

/// As far as its files of stations can still be read.
std::set<std::string> stations_of(const Path& resolved_case) {
  std::set<std::string> stations;
  try {
    const toml::table document = toml::parse(read_text(resolved_case, max_list_bytes));
    for (std::size_t r = 0; const auto receiver = document["receiver"][r]; ++r) {
      stations.insert(receiver["name"].value_or(""));
      if (const auto file = receiver["file"].value<std::string>()) {
        for (const auto& station : read_station_file(*file)) stations.insert(station.name);
      }
    }
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): unknown files are kept
  }
  return stations;
}

}  // namespace

ResultList named_as_results(const OutputFolder& folder) {
  ResultList found;
  const auto add = [&](const Path& name) {
    std::error_code no_file;
    const std::uintmax_t size = fs::file_size(folder.root / name, no_file);
    if (is_result_name(name) && fs::exists(fs::symlink_status(folder.root / name)))
      found[name] = size;
  };
  for (const Path& name : single_results()) add(name);
  if (!fs::exists(folder.seismograms())) return found;
  for (const Path& file : fs::recursive_directory_iterator(
           folder.seismograms(), fs::directory_options::skip_permission_denied))
    add(OutputFolder{}.seismograms() / file.lexically_relative(folder.seismograms()));
  return found;
}

ResultList recognised_results(const OutputFolder& folder) {
  if (!read_run_label(folder.summary())) return {};
  const std::set<std::string> stations = stations_of(folder.resolved_case());
  ResultList results = named_as_results(folder);
  std::erase_if(results, [&](const auto& result) {
    const Path file = folder.root / result.first;
    if (const auto station = station_of(file)) return !stations.contains(*station);
    if (file.extension() == ".xml" || result.first.parent_path().has_parent_path()) return true;
    return file.extension() == ".h5" && file != folder.asdf() && !fs::exists(index_of(file));
  });
  return results;
}

ResultList read_result_list(const Path& file) {
  ResultList results;
  std::ifstream lines(file);
  std::uintmax_t size = 0;
  for (std::string name; lines >> size >> name;) {
    if (is_result_name(name)) results[name] = size;
  }
  return results;
}

void write_result_list(const Path& file, const ResultList& results) {
  std::string text;
  for (const auto& [name, size] : results) text += fmt::format("{} {}\n", size, name.string());
  write_text(draft_of(file), text);
  publish_draft(file);
}

}  // namespace starsem::io
