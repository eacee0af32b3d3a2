#include "miniapp/io/case_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "miniapp/io/case_sections.hpp"
#include "miniapp/io/overrides.hpp"
#include "miniapp/io/sac.hpp"
#include "miniapp/readers/specfem_case.hpp"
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

/// All but the start, which follows the sources.
void read_time(const Section& time, Case& input) {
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
  input.problem.scheme =
      static_cast<waves::Scheme>(time.get("scheme", "newmark").choice({"newmark", "stormer3"}));
}

std::set<Field> read_fields(const Section& section) {
  std::set<Field> fields;
  for (const Entry& field : section.get("fields", toml::array{"displacement"}).list())
    fields.insert(static_cast<Field>(field.choice(field_names)));
  return fields;
}

void read_output(const Entry& entry, Reading& input) {
  const Section section(entry, {"fields", "formats", "decimation"});
  input.output = {read_fields(section),
                  {},
                  section.get("decimation", 1).integer(1, max_steps),
                  input.utm_zone != 0 || input.radius > 0};
  const Entry formats = section.get("formats", toml::array{"ascii"});
  if (formats.list().empty()) formats.refuse("name a format, or leave the key out");
  for (const Entry& format : formats.list())
    input.output.formats.insert(static_cast<Format>(format.choice({"ascii", "sac", "asdf"})));
  for (const auto& [name, position, axes] : input.problem.receivers) {
    if (!input.output.formats.contains(Format::sac) ||
        std::max(name.find('.'), name.size() - name.find('.') - 1) <= max_sac_name)
      continue;
    formats.refuse(fmt::format(
        "SAC has room for {} letters of a network and of a station, and {} has more; shorten it",
        max_sac_name, name));
  }
}

void read_snapshots(const Entry& entry, Case& input) {
  const Section section(entry, {"volume_every", "surface_every", "fields"});
  const auto steps = [&](std::string_view key) {
    return section.get(key, 0).integer(0, max_steps);
  };
  input.snapshots = {steps("volume_every"), steps("surface_every"), read_fields(section)};
  if (input.snapshots.volume_every + input.snapshots.surface_every == 0)
    section.refuse("give volume_every or surface_every, in steps");
}

Case read_document(toml::table document, const Path& origin,
                   const std::vector<std::string>& overrides, Reading input) {
  for (const std::string& setting : overrides) apply_override(document, setting);
  if (document["format"].value_or(case_format) > case_format) {
    throw InputError(origin.string() + ": its format is that of a later StarSEM; upgrade");
  }
  const Section root({document, origin.string(), ""},
                     {"format", "mesh", "globe", "noise", "material", "attenuation", "ocean",
                      "boundary", "time", "source", "receiver", "window", "output", "snapshots"});
  root.get("format", case_format).integer(1, case_format);

  input.problem.origin = origin.string();
  read_mesh(root, input);
  if (input.radius == 0) read_materials(root, input);
  read_attenuation(root, input);
  const Section time(root["time"], {"steps", "duration", "dt", "start", "scheme"});
  read_time(time, input);
  const std::optional<Entry> noise = root.find("noise");
  if (!noise) {
    read_sources(root["source"], input);
    input.time.start = time.get("start", input.earliest_start).number();
  }
  read_receivers(root.get("receiver", toml::array{}), input);
  if (noise) {
    for (const auto& other : {root.find("source"), root.find("snapshots"), time.find("start")}) {
      if (other) other->refuse("does not go with [noise]; leave one out");
    }
    read_noise(*noise, input);
  }
  if (const std::optional<Entry> windows = root.find("window")) read_windows(*windows, input);
  read_output(root.get("output", toml::table{}), input);
  if (const std::optional<Entry> snapshots = root.find("snapshots"))
    read_snapshots(*snapshots, input);
  input.text = text_of(document);
  return std::move(static_cast<Case&>(input));
}

}  // namespace

Case parse_case(std::string_view text, const Path& origin,
                const std::vector<std::string>& overrides) {
  Reading input;
  input.folder = origin.parent_path();
  return read_document(parse_toml(text, origin), origin, overrides, std::move(input));
}

bool is_specfem_case(const Path& path) {
  std::error_code unreadable;
  return std::filesystem::exists(path / "DATA/Par_file", unreadable);
}

Case read_case(const Path& path, const std::vector<std::string>& overrides) {
  if (!is_specfem_case(path)) return parse_case(read_text(path, max_case_bytes), path, overrides);
  Reading input;
  input.folder = path;
  toml::table document = translate_par_file(path, input.warnings);
  return read_document(std::move(document), path / "DATA/Par_file", overrides, std::move(input));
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
