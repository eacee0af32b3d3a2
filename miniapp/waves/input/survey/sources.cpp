#include <fmt/format.h>

#include <algorithm>

#include "miniapp/waves/input/survey/points.hpp"

namespace starsem::io {
namespace {

/// The keys of a [[source]] that names a file.
const Words source_file_keys{"file",
                             "vertical",
                             "convention",
                             "function",
                             "function_folder",
                             "half_duration",
                             "least_half_duration",
                             "smoothing",
                             "pressure_trick"};

Sym3<double> read_moment(const Entry& entry) {
  const Section moment(entry, {"xx", "yy", "zz", "yz", "xz", "xy"});
  const auto part = [&](std::string_view key) { return moment.get(key, 0.0).number(); };
  return {part("xx"), part("yy"), part("zz"), part("yz"), part("xz"), part("xy")};
}

}  // namespace

void read_sources(const Entry& list, Reading& input) {
  std::vector<waves::Source>& sources = input.problem.sources;
  PointList points(input);
  SeriesFiles files;
  std::vector<std::size_t> places;
  const std::vector<Entry> entries = list.list();
  for (std::size_t e = 0; e < entries.size(); ++e) {
    Words any = points.keys_with({"force", "moment", "wavelet"});
    any.insert(any.end(), source_file_keys.begin(), source_file_keys.end());
    if (Section(entries[e], any).find("file")) {
      read_listed_sources(Section(entries[e], source_file_keys), input);
      continue;
    }
    const Section section(entries[e], points.keys_with({"force", "moment", "wavelet"}));
    places.push_back(sources.size());
    const bool is_force = section.has_first_of("force", "moment");
    sources.push_back({{},
                       is_force ? point_of(section["force"]) : mesh::Point{},
                       is_force ? Sym3<double>{} : read_moment(section["moment"]),
                       read_wavelet(section["wavelet"], input.folder, files),
                       fmt::format("source[{}]", e)});
    points.add(section);
    input.earliest_start = std::min(input.earliest_start, waves::onset(sources.back().wavelet));
  }
  if (sources.empty()) list.refuse("there is none; add a [[source]]");
  const std::vector<Spot> spots = points.resolve();
  for (std::size_t i = 0; i < places.size(); ++i) move_to(sources[places[i]], spots[i]);
}

}  // namespace starsem::io
