#include "miniapp/workloads/case.hpp"

#include <sstream>

#include "miniapp/io/overrides.hpp"
#include "miniapp/workloads/case_tables.hpp"
#include "starsem/error.hpp"

namespace starsem::workloads {

io::Words root_keys(const io::Words& more) {
  io::Words keys{"format", "workload", "mesh", "time", "output"};
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

io::Section read_time(const io::Section& root, Problem& problem, const io::Words& more, bool varies,
                      double default_start) {
  io::Words keys{"steps", "duration", "dt", "start"};
  keys.insert(keys.end(), more.begin(), more.end());
  io::Section time(root["time"], keys);
  const std::optional<io::Entry> steps = time.find("steps");
  if (steps.has_value() == time.find("duration").has_value())
    time.refuse("give either 'steps' or 'duration', and only one");
  if (steps) {
    problem.steps = steps->integer(1, most_steps);
  } else {
    problem.duration = time["duration"].positive();
  }
  if (const std::optional<io::Entry> dt = time.find("dt")) {
    if (!varies || !dt->is_text()) dt->positive();
    problem.dt = read_formula(*dt, {"t"});
  }
  problem.start = time.get("start", default_start).number();
  return time;
}

/// Any fault is left to the wave solver's reader, which knows more kinds of case.
std::optional<std::string> workload_text(const io::Path& path) {
  constexpr std::size_t most_bytes = 64 << 20;
  try {
    std::error_code unreadable;
    if (!std::filesystem::is_regular_file(path, unreadable)) return std::nullopt;
    std::string text = io::read_text(path, most_bytes);
    if (text.find("workload") == std::string::npos || !toml::parse(text).contains("workload"))
      return std::nullopt;
    return text;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

Case parse_case(std::string_view text, const io::Path& origin,
                const std::vector<std::string>& overrides) {
  constexpr int format = 1;
  toml::table document = toml::parse(text);
  for (const std::string& setting : overrides) io::apply_override(document, setting);
  if (document["format"].value_or(format) > format)
    throw InputError(origin.string() + ": its format is that of a later StarSEM; upgrade");
  document.insert("format", format);
  document.insert("output", toml::table{});
  const auto entry = [&](const char* key) {
    return io::Entry(document.at(key), origin.string(), key);
  };
  entry("format").integer(1, format);

  Case input;
  input.workload = names[entry("workload").choice(names)];
  const io::Entry root(document, origin.string(), "");
  input.problem = input.workload == "icon"   ? read_icon(root)
                  : input.workload == "fd2d" ? read_fd2d(root, origin.parent_path())
                                             : read_transport(root, input.workload == "flow");
  input.problem->origin = origin.string();
  input.writes_fields =
      io::Section(entry("output"), {"final_fields"}).get("final_fields", true).is_true();
  std::ostringstream resolved;
  resolved << toml::toml_formatter(document, toml::format_flags::allow_unicode_strings) << '\n';
  input.text = resolved.str();
  return input;
}

}  // namespace starsem::workloads
