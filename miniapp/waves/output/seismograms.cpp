#include "miniapp/waves/output/seismograms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <deque>

#include "mesh/generators/globe.hpp"
#include "miniapp/io/tables/survey_files.hpp"
#include "miniapp/io/traces/miniseed.hpp"
#include "miniapp/io/traces/sac.hpp"
#include "miniapp/io/traces/seismic_unix.hpp"
#include "miniapp/io/traces/series.hpp"
#include "miniapp/waves/input/checks.hpp"
#include "miniapp/waves/survey/decimation.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// The band, and then the last two letters.
std::string channel_of(Field field, int component, const OutputSettings& settings, double dt) {
  const char band = band_code(
      dt * static_cast<double>(settings.is_specfems ? settings.substeps : settings.decimation));
  const std::string_view axes = settings.is_geographic ? "ENZ" : "XYZ";
  if (field == Field::pressure) return {band, 'X', 'P'};
  if (field != Field::strain) return {band, 'X', axes[component]};
  return {band, axes[std::array{0, 1, 2, 1, 0, 0}[component]],
          axes[std::array{0, 1, 2, 2, 2, 1}[component]]};
}

bool has_map(const Case& input) { return input.radius > 0 || input.utm_zone != 0; }

GeographicPlace place_of(const Case& input, const mesh::Point& x) {
  const auto [latitude, longitude] =
      input.radius > 0 ? mesh::degrees_of(x) : degrees_in(input.utm_zone, x);
  if (input.radius > 0) return {latitude, longitude, 0, input.radius - mesh::length(x)};
  return {latitude, longitude, x.z, 0};
}

mesh::Point event_of(const waves::Shot& shot) {
  return shot.sources.empty() ? mesh::Point{} : shot.sources[0].position;
}

/// In the order of Field.
constexpr std::array<std::string_view, 5> units{"m", "m/s", "m/s**2", "Pa", "m/m"};

}  // namespace

int components_in(Field field) {
  return field == Field::pressure ? 1 : field == Field::strain ? 6 : 3;
}

waves::Channels channels_of(const std::set<Field>& fields) {
  namespace of = codelets::channels;
  constexpr std::array each{of::displacement, of::velocity, of::acceleration, of::pressure,
                            of::strain};
  waves::Channels all = 0;
  for (const Field field : fields) all |= each[static_cast<int>(field)];
  return all;
}

SeismogramFiles::SeismogramFiles(const OutputFolder& folder, const Case& input,
                                 const waves::Survey& survey, const TimeAxis& axis,
                                 const NamedShot* shot)
    : input_(input),
      survey_(survey),
      shot_(shot != nullptr ? shot->name : ""),
      stations_(shot != nullptr ? std::span(shot->survey.receivers) : input.stations()),
      date_(shot != nullptr ? shot->processing.date : input.time.date),
      axis_(axis),
      thinned_{axis.start, axis.dt * static_cast<double>(input.output.decimation),
               1 + (axis.steps - 1) / input.output.decimation} {
  for (const Field field : input.output.fields) {
    for (int c = 0; c < components_in(field); ++c) {
      traces_.push_back({field, std::countr_zero(channels_of({field})) + c,
                         channel_of(field, c, input.output, axis.dt)});
    }
  }
  if (input.output.formats.contains(Format::miniseed) && thinned_.dt < least_seed_interval) {
    throw InputError(fmt::format(
        "{}: output.formats: miniSEED's clock is too coarse for samples {:g} s apart; use asdf",
        input.problem.origin, thinned_.dt));
  }
  if (input.output.formats.contains(Format::su) && thinned_.steps > max_su_samples) {
    throw InputError(fmt::format(
        "{}: output.formats: Seismic Unix has room for {} samples; raise output.decimation",
        input.problem.origin, max_su_samples));
  }
  if (!input.output.formats.contains(Format::asdf)) return;
  AsdfLayout layout{date_, thinned_, {}, {}};
  for (const waves::Receiver& station : stations_) layout.stations.push_back(station.name);
  for (const auto& [field, channel, name] : traces_)
    layout.traces.push_back({name, std::string(field_names[static_cast<int>(field)])});
  if (has_map(input) && survey.domain.engine.world().is_root()) {
    for (const PlacedStation& station : placed_stations())
      layout.inventories.push_back(inventory_of({&station, 1}));
    layout.event = quake_xml(place_of(input, event_of(survey.shot)), date_);
  }
  asdf_.emplace(survey.domain.engine.world(), draft_of(folder.staging().asdf()), std::move(layout));
}

std::vector<PlacedStation> SeismogramFiles::placed_stations() const {
  std::vector<PlacedStation> stations;
  for (const waves::Receiver& receiver : stations_)
    stations.push_back({receiver.name, place_of(input_, receiver.position)});
  return stations;
}

std::string SeismogramFiles::inventory_of(std::span<const PlacedStation> stations) const {
  std::set<std::string> channels;
  for (const auto& [field, channel, name] : traces_) {
    if (field != Field::strain) channels.insert(name);
  }
  return station_xml(stations, {channels.begin(), channels.end()}, thinned_.dt, date_);
}

void SeismogramFiles::for_each_trace(
    const std::vector<waves::Seismogram>& seismograms,
    const std::function<void(std::size_t, std::size_t, std::span<const double>)>& use) const {
  const waves::Decimator decimate(input_.output.decimation, axis_.steps,
                                  needs_low_pass(input_, axis_.dt));
  const auto use_all = [&](std::size_t r) {
    if (survey_.receivers[r].index >= stations_.size()) return;
    for (std::size_t t = 0; t < traces_.size(); ++t) {
      const std::span<const double> values = seismograms[r].trace(traces_[t].channel);
      if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
        throw NumericalError(fmt::format(
            "the {} at {} is not finite; scale the source down, or use --precision fp64",
            field_names[static_cast<int>(traces_[t].field)], survey_.receiver(r).name));
      }
      input_.output.decimation > 1 ? use(r, t, decimate(values)) : use(r, t, values);
    }
  };
  mesh::for_each_in_parallel(seismograms.size(), use_all, /*least_worth_a_thread=*/8);
}

/// They are named as if SPECFEM3D's first rank had all the stations.
void SeismogramFiles::write_gathers(const OutputFolder& staged,
                                    const std::vector<waves::Seismogram>& seismograms) const {
  const SuGather gather{
      thinned_, event_of(survey_.shot),
      stations_.size() > 1 ? stations_[1].position.x - stations_[0].position.x : 0};
  std::vector<Path> paths;
  for (const auto& [field, channel, name] : traces_) {
    std::string axes = field == Field::pressure ? "" : name.substr(field == Field::strain ? 1 : 2);
    for (char& axis : axes) axis = "xyzxy"[std::string_view("XYZEN").find(axis)];
    paths.push_back(
        staged.seismograms(shot_) /
        fmt::format("0_{}{}_SU", trace_extensions[static_cast<int>(field)].back(), axes));
  }
  const runtime::World& world = survey_.domain.engine.world();
  world.on_root([&] {
    for (const Path& path : paths) write_text(path, "");
  });
  world.together([&] {
    std::deque<PatchedFile> files(paths.begin(), paths.end());
    for_each_trace(seismograms, [&](std::size_t r, std::size_t t, std::span<const double> values) {
      const std::size_t index = survey_.receivers[r].index;
      const std::string trace = gather.trace(index, stations_[index].position, values);
      files[t].write(index * gather.trace_bytes(), std::as_bytes(std::span(trace)));
    });
    for (PatchedFile& file : files) file.close();
  });
}

void SeismogramFiles::write(const OutputFolder& staged,
                            const std::vector<waves::Seismogram>& seismograms,
                            Precision precision) {
  const bool has_text = input_.output.formats.contains(Format::ascii);
  const bool has_sac = input_.output.formats.contains(Format::sac);
  const bool has_miniseed = input_.output.formats.contains(Format::miniseed);
  const mesh::Point event = event_of(survey_.shot);
  const runtime::World& world = survey_.domain.engine.world();
  world.on_root([&] {
    const bool has_files = input_.output.formats != std::set{Format::asdf};
    std::filesystem::create_directories(staged.seismograms(has_files ? shot_ : ""));
    if (has_miniseed && has_map(input_))
      write_text(staged.inventory(shot_), inventory_of(placed_stations()));
  });
  world.together([&] {
    if (!has_text && !has_sac && !has_miniseed) return;
    const SeriesWriter write_series(thinned_, precision == Precision::fp32 ? 9 : 17);
    for_each_trace(seismograms, [&](std::size_t r, std::size_t t, std::span<const double> values) {
      const waves::Receiver& station = survey_.receiver(r);
      const auto& [field, channel, name] = traces_[t];
      const Path path =
          staged.seismograms(shot_) /
          fmt::format("{}.{}{}", station.name, name, trace_extensions[static_cast<int>(field)]);
      if (has_text) write_series(path, values);
      if (has_miniseed) {
        write_miniseed(path.string() + ".mseed", station.name, name, date_, thinned_, values);
      }
      if (!has_sac) return;
      SacHeader header{station.name,     name,  date_,       units[static_cast<int>(field)],
                       station.position, event, std::nullopt};
      if (has_map(input_))
        header.places = {place_of(input_, station.position), place_of(input_, event)};
      write_sac(path.string() + ".sac", header, thinned_, values);
    });
  });
  if (input_.output.formats.contains(Format::su)) write_gathers(staged, seismograms);
  if (!asdf_) return;
  const auto produce = [&](const AsdfFile::Sink& sink) {
    for_each_trace(seismograms, [&](std::size_t r, std::size_t t, std::span<const double> values) {
      sink(survey_.receivers[r].index, t, values);
    });
  };
  asdf_->finish(produce, staged.asdf(shot_));
}

}  // namespace starsem::io
