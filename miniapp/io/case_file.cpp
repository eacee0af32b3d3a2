#include "miniapp/io/case_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "miniapp/io/case_sections.hpp"
#include "miniapp/io/overrides.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

constexpr int case_format = 1;
constexpr std::size_t max_case_bytes = 64 << 20;

toml::table parse_toml(std::string_view text, const Path& origin) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: not valid TOML in UTF-8: {}", origin.string(),
                                 error.source().begin.line, error.description()));
  }
}

std::string text_of(const toml::table& document) {
  std::ostringstream text;
  text << toml::toml_formatter(document, toml::format_flags::allow_unicode_strings) << '\n';
  return text.str();
}

void read_time(const Entry& entry, Case& input) {
  const Section time(entry, {"steps", "duration", "dt", "start", "scheme"});
  const std::optional<Entry> steps = time.find("steps");
  if (steps.has_value() == time.find("duration").has_value()) {
    time.refuse("give either 'steps' or 'duration', and only one");
  }
  if (steps) {
    input.time.steps = steps->integer(1, max_steps);
  } else {
    input.time.duration = time["duration"].positive();
  }
  if (const std::optional<Entry> dt = time.find("dt")) {
    input.time.dt = dt->positive();
    input.time.dt_place = dt->place();
  }

  double earliest = 0;
  for (const waves::Source& source : input.problem.sources) {
    earliest = std::min(earliest, waves::onset(source.wavelet));
  }
  input.time.start = time.get("start", earliest).number();
  input.problem.scheme =
      static_cast<waves::Scheme>(time.get("scheme", "newmark").choice({"newmark", "stormer3"}));
}

void read_output(const Entry& entry, Case& input) {
  const Section output(entry, {"fields", "formats"});
  for (const Entry& field : output.get("fields", toml::array{"displacement"}).list()) {
    input.fields.insert(static_cast<Field>(
        field.choice({"displacement", "velocity", "acceleration", "pressure", "strain"})));
  }
  const Entry formats = output.get("formats", toml::array{"ascii"});
  if (formats.list().empty()) formats.refuse("name a format, or leave the key out");
  for (const Entry& format : formats.list()) format.choice({"ascii"});
}

}  // namespace

Case parse_case(std::string_view text, const Path& origin,
                const std::vector<std::string>& overrides) {
  toml::table document = parse_toml(text, origin);
  for (const std::string& setting : overrides) apply_override(document, setting);
  if (document["format"].value_or(case_format) > case_format) {
    throw InputError(origin.string() + ": its format is that of a later StarSEM; upgrade");
  }
  const Section root({document, origin.string(), ""},
                     {"format", "mesh", "material", "attenuation", "ocean", "boundary", "time",
                      "source", "receiver", "window", "output"});
  root.get("format", case_format).integer(1, case_format);

  Case input;
  input.problem.origin = origin.string();
  read_mesh(root["mesh"], root.get("boundary", toml::table{}), input);
  read_materials(root["material"], input);
  read_attenuation(root, input);
  if (const std::optional<Entry> ocean = root.find("ocean")) read_ocean(*ocean, input);
  read_sources(root["source"], origin.parent_path(), input);
  read_receivers(root.get("receiver", toml::array{}), input);
  if (const std::optional<Entry> windows = root.find("window")) read_windows(*windows, input);
  read_time(root["time"], input);
  read_output(root.get("output", toml::table{}), input);
  input.text = text_of(document);
  return input;
}

Case read_case(const Path& file, const std::vector<std::string>& overrides) {
  return parse_case(read_text(file, max_case_bytes), file, overrides);
}

std::string resolved_case(const Case& input, const waves::TimeAxis& axis) {
  toml::table document = toml::parse(input.text);
  toml::table& time = *document["time"].as_table();
  time.erase("duration");
  time.insert_or_assign("dt", axis.dt);
  time.insert_or_assign("steps", axis.steps);
  return text_of(document);
}

}  // namespace starsem::io
