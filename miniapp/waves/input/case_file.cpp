#include "miniapp/waves/input/case_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "miniapp/io/traces/miniseed.hpp"
#include "miniapp/io/traces/sac.hpp"
#include "miniapp/waves/input/medium/pml.hpp"

namespace starsem::io {
namespace {

std::set<Field> read_fields(const Section& section) {
  std::set<Field> fields;
  for (const Entry& field : section.get("fields", toml::array{"displacement"}).list())
    fields.insert(static_cast<Field>(field.choice(field_names)));
  return fields;
}

/// Refuses a station's name that one of the formats cannot hold.
void require_fit(const std::string& name, const Entry& entry, const std::set<Format>& formats) {
  if (formats.contains(Format::asdf) && std::ranges::count(name, '.') > 1)
    entry.refuse(fmt::format("ASDF has no dot within a station's name; rename {}", name));
  const std::size_t dot = name.find('.');
  const auto require_room = [&](Format format, std::string_view title, std::size_t network,
                                std::size_t station) {
    if (!formats.contains(format) || (dot <= network && name.size() - dot - 1 <= station)) return;
    entry.refuse(fmt::format(
        "{} has room for {} letters of a network and {} of a station, and {} has more; shorten it",
        title, network, station, name));
  };
  require_room(Format::sac, "SAC", max_sac_name, max_sac_name);
  require_room(Format::miniseed, "miniSEED", max_seed_network, max_seed_station);
}

void read_output(const Entry& entry, Reading& input) {
  const Section section(entry, {"fields", "formats", "decimation"});
  input.output = {read_fields(section),
                  {},
                  section.get("decimation", 1).integer(1, max_steps),
                  input.utm_zone != 0 || input.radius > 0,
                  input.specfem_folders.has_value()};
  const Entry formats = section.get("formats", toml::array{"ascii"});
  if (formats.list().empty()) formats.refuse("name a format, or leave the key out");
  for (const Entry& format : formats.list())
    input.output.formats.insert(
        static_cast<Format>(format.choice({"ascii", "sac", "asdf", "miniseed", "su"})));
  for (const waves::Receiver& station : input.stations())
    require_fit(station.name, formats, input.output.formats);
  for (const NamedShot& shot : input.shots) {
    for (const waves::Receiver& station : shot.survey.receivers)
      require_fit(station.name, formats, input.output.formats);
  }
}

void read_start(const Section& time, Reading& input) {
  const Entry start = time.get("start", input.earliest_start);
  input.time.start = start.number();
  if (input.time.start <= input.earliest_start) return;
  for (const waves::Source* source : all_sources(input))
    require_whole(source->wavelet, source->name, start);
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

/// Sources from a file may be lengthened to a few steps, which a case without dt does not tell.
bool needs_likely_step(const Section& root) {
  const auto any_of = [](toml::node_view<const toml::node> list, const auto& holds) {
    return list.is_array() && std::ranges::any_of(*list.as_array(), [&](const toml::node& item) {
             return holds(toml::node_view(item));
           });
  };
  const auto has_file = [&](auto table) {
    return table["folder"] || any_of(table["source"], [](auto own) { return !!own["file"]; });
  };
  const toml::node_view<const toml::node> all(root.table());
  return !all["time"]["dt"] && (has_file(all) || any_of(all["shot"], has_file));
}

/// All that counts in steps keeps its times.
void divide_steps(const Entry& substeps, Reading& input) {
  TimeSettings& time = input.time;
  if (!time.dt || time.steps == 0) substeps.refuse("needs time.dt and time.steps");
  const std::int64_t parts = input.output.substeps = substeps.integer(1, max_steps / time.steps);
  time.dt = *time.dt / static_cast<double>(parts);
  time.dt_place += " over time.substeps";
  time.steps = 1 + (time.steps - 1) * parts;
  for (std::int64_t* every :
       {&input.output.decimation, &input.snapshots.volume_every, &input.snapshots.surface_every})
    *every *= parts;
}

void read_one_shot(const Section& root, const Section& time, Reading& input) {
  const std::optional<Entry> noise = root.find("noise");
  const std::optional<Entry> plane_wave = root.find("plane_wave");
  if (!noise) {
    if (!plane_wave || root.find("source")) read_sources(root["source"], input);
    read_start(time, input);
  }
  read_receivers(root.get("receiver", toml::array{}), input);
  check_specfem_case(root, input);
  if (noise) {
    for (const auto& other :
         {root.find("source"), root.find("snapshots"), time.find("start"), plane_wave}) {
      if (other) other->refuse("does not go with [noise]; leave one out");
    }
    read_noise(*noise, input);
  }
  if (plane_wave) read_plane_wave(*plane_wave, input);
  if (const std::optional<Entry> adjoint_field = root.find("adjoint_field")) {
    if (noise || plane_wave) adjoint_field->refuse("does not go with noise or a plane wave");
    read_adjoint_field(*adjoint_field, input);
  }
  read_origin_time(time, input);
  input.processing.date = input.time.date;
  if (const std::optional<Entry> windows = root.find("window")) read_windows(*windows, input);
}

/// All that comes after the medium.
void read_experiment(const Section& root, Reading& input) {
  const Section time(root["time"], {"steps", "duration", "dt", "start", "scheme", "origin_time",
                                    "substeps", "local_steps"});
  read_length(time, input.time);
  read_step(time, input.time);
  if (const auto local = time.find("local_steps")) input.time.takes_local_steps = local->is_true();
  input.problem.scheme =
      static_cast<waves::Scheme>(time.get("scheme", "newmark").choice({"newmark", "stormer3"}));
  if (const std::optional<Entry> data = root.find("data")) read_data(*data, input);
  if (root.find("shot")) {
    read_origin_time(time, input);
    input.processing.date = input.time.date;
    read_shots(root, input);
    read_start(time, input);
  } else {
    read_one_shot(root, time, input);
  }
  for (const waves::Source* source : all_sources(input))
    input.spectra.push_back(waves::spectrum_of(source->wavelet));
  read_attenuation(root, input);
  read_output(root.get("output", toml::table{}), input);
  if (const std::optional<Entry> snapshots = root.find("snapshots"))
    read_snapshots(*snapshots, input);
  if (const std::optional<Entry> substeps = time.find("substeps")) divide_steps(*substeps, input);
}

}  // namespace

Case read_case(Document document, const runtime::World* world) {
  const Section root(document.root(),
                     {"format", "mesh", "globe", "noise", "plane_wave", "adjoint_field", "material",
                      "attenuation", "ocean", "boundary", "pml", "time", "source", "receiver",
                      "shot", "data", "window", "output", "snapshots"});
  Reading input;
  const InputFiles::Watch watch(input.files);
  const Readers& readers = input.readers = {world};
  input.problem.origin = document.origin.string();
  input.folder = document.folder;
  input.warnings = document.warnings;
  readers.together([&] { read_mesh(root, input); });
  place_pml(root, input);
  if (input.radius == 0) read_materials(root, input);
  if (needs_likely_step(root)) input.likely_step = find_likely_step(input);
  readers.together([&] { read_experiment(root, input); });
  tune_pml(root, input);
  input.files.digest +=
      static_cast<std::uint32_t>(std::llround(readers.sum({1.0 * input.own_digest})[0]));
  // A rank's blocks need other pages than it has checked.
  for (const auto& forget : input.forgetters) {
    if (readers.are_several()) forget();
  }
  input.text = document.text();
  return std::move(static_cast<Case&>(input));
}

std::string resolved_case(const Case& input, const TimeAxis& axis) {
  Document document = parse_document(input.text, input.problem.origin);
  if (input.output.substeps > 1) return document.text();
  toml::table& time = *document.table["time"].as_table();
  time.erase("duration");
  time.insert_or_assign("dt", axis.dt);
  time.insert_or_assign("steps", axis.steps);
  return document.text();
}

}  // namespace starsem::io
