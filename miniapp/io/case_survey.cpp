// The sources, the receivers, and the windows on their traces.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "miniapp/io/case_sections.hpp"
#include "miniapp/io/series.hpp"

namespace starsem::io {
namespace {

using waves::Wavelet;

constexpr std::size_t max_name_length = 64;

Wavelet read_wavelet(const Entry& entry, const Path& folder) {
  const Section any(entry, {"type", "delay", "frequency", "half_duration", "path"});
  const int type = any["type"].choice({"ricker", "step", "gaussian", "file"});
  const std::string_view parameter =
      Words{"frequency", "half_duration", "half_duration", "path"}[type];
  const Section section(entry, {"type", "delay", parameter});

  Wavelet wavelet{.type = static_cast<Wavelet::Type>(type),
                  .delay = section.get("delay", 0.0).number()};
  if (wavelet.type == Wavelet::Type::file) {
    const Path path = folder / section["path"].text();
    wavelet.samples = read_series(path);
    section.table().insert_or_assign("path", std::filesystem::absolute(path).string());
  } else if (wavelet.type == Wavelet::Type::ricker) {
    wavelet.frequency = section[parameter].positive();
  } else {
    wavelet.half_duration = section[parameter].positive();
  }
  return wavelet;
}

Sym3<double> read_moment(const Entry& entry) {
  const Section moment(entry, {"xx", "yy", "zz", "yz", "xz", "xy"});
  const auto part = [&](std::string_view key) { return moment.get(key, 0.0).number(); };
  return {part("xx"), part("yy"), part("zz"), part("yz"), part("xz"), part("xy")};
}

/// Names become file names.
bool is_station_name(std::string_view name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  return name.size() <= max_name_length && std::ranges::count(name, '.') == 1 &&
         std::ranges::all_of(name, is_plain) && name.front() != '.' && name.back() != '.';
}

}  // namespace

void read_sources(const Entry& list, const Path& folder, Case& input) {
  for (const Entry& entry : list.list()) {
    const Section section(entry, {"position", "force", "moment", "wavelet"});
    const std::optional<Entry> force = section.find("force");
    if (force.has_value() == section.find("moment").has_value()) {
      section.refuse("give either 'force' or 'moment', and only one");
    }
    input.problem.sources.push_back({point_of(section["position"]),
                                     force ? point_of(*force) : mesh::Point{},
                                     force ? Sym3<double>{} : read_moment(section["moment"]),
                                     read_wavelet(section["wavelet"], folder)});
  }
  if (input.problem.sources.empty()) list.refuse("there is none; add a [[source]]");
}

void read_receivers(const Entry& list, Case& input) {
  std::set<std::string> names;
  for (const Entry& entry : list.list()) {
    const Section section(entry, {"name", "position"});
    const std::string name = section["name"].text();
    if (!is_station_name(name)) {
      section["name"].refuse(fmt::format(
          "write it as NET.STA, such as \"XX.S1\", in at most {} letters, digits, '_' and '-'",
          max_name_length));
    }
    if (!names.insert(name).second) section["name"].refuse(name + " is used twice; rename one");
    input.problem.receivers.push_back({name, point_of(section["position"])});
  }
  if (names.empty()) {
    input.warnings.push_back(input.problem.origin +
                             ": there is no [[receiver]], so there will be no seismograms.");
  }
}

void read_windows(const Entry& list, Case& input) {
  std::map<std::string, std::size_t> receivers;
  for (const waves::Receiver& receiver : input.problem.receivers)
    receivers.emplace(receiver.name, receivers.size());
  for (const Entry& entry : list.list()) {
    const Section section(entry, {"range", "taper", "receiver", "components"});
    const std::vector<Entry> range = section["range"].list(2);
    WindowRule rule{{range[0].number(), range[1].number(), section.get("taper", 0.1).number()},
                    {},
                    {},
                    entry.place()};
    if (rule.window.first >= rule.window.last)
      section["range"].refuse("put the earlier time first");
    if (rule.window.taper < 0 || rule.window.taper > 0.5)
      section["taper"].refuse("must be from 0 to 0.5");
    if (const std::optional<Entry> name = section.find("receiver")) {
      if (!receivers.contains(name->text()))
        name->refuse("the case has no receiver " + name->text());
      rule.receiver = receivers[name->text()];
    }
    for (const Entry& component :
         section.get("components", toml::array{"X", "Y", "Z", "P"}).list()) {
      rule.components.insert(component.choice({"X", "Y", "Z", "P"}));
    }
    input.windows.push_back(rule);
  }
}

}  // namespace starsem::io
