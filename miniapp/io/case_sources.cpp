#include <fmt/format.h>

#include <algorithm>

#include "mesh/locate.hpp"
#include "miniapp/io/case_points.hpp"
#include "miniapp/io/series.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using waves::Source;
using waves::Wavelet;

enum class Function : std::uint8_t { listed, ricker, external };

Sym3<double> read_moment(const Entry& entry) {
  const Section moment(entry, {"xx", "yy", "zz", "yz", "xz", "xy"});
  const auto part = [&](std::string_view key) { return moment.get(key, 0.0).number(); };
  return {part("xx"), part("yy"), part("zz"), part("yz"), part("xz"), part("xy")};
}

/// Its force and moment were east, north and up.
void move_to(Source& source, const Spot& spot) {
  source.position = spot.position;
  source.force = mesh::in_space(spot.axes, source.force);
  source.moment = mesh::in_space(spot.axes, source.moment);
}

Source read_source(const Section& section, const Reading& input) {
  const bool is_force = section.has_first_of("force", "moment");
  return {{},
          is_force ? point_of(section["force"]) : mesh::Point{},
          is_force ? Sym3<double>{} : read_moment(section["moment"]),
          read_wavelet(section["wavelet"], input.folder)};
}

Wavelet external_wavelet(const ListedSource& listed, const Reading& input) {
  if (!input.time.dt || input.time.steps == 0)
    throw InputError(listed.where.place +
                     ": a source time function from a file needs time.dt and time.steps");
  std::vector<waves::TimedValue> series;
  for (const double value : read_source_function(listed.function_file, input.time.steps)) {
    series.push_back({*input.time.dt * static_cast<double>(series.size()), value});
  }
  return {.type = Wavelet::Type::file, .samples = waves::Samples(series)};
}

/// Gives the source its wavelet by SPECFEM3D's rules, and returns the time at which that starts a
/// run.
double set_wavelet(Source& source, const ListedSource& listed, Function function, bool in_fluid,
                   const Reading& input) {
  if (function == Function::external) {
    source.wavelet = external_wavelet(listed, input);
    return 0;
  }
  const bool is_ricker = listed.moment ? function == Function::ricker : listed.function == 1;
  const double duration = is_ricker && !listed.moment
                              ? listed.duration
                              : std::max(listed.duration, 5 * input.time.dt.value_or(0));
  if (!(duration > 0))
    throw InputError(listed.where.place +
                     ": the half duration or frequency must be above 0, or time.dt given");
  if (is_ricker) {
    source.wavelet = {.delay = listed.shift, .frequency = duration};
    return 1.2 * (listed.shift - 1 / duration);
  }
  const bool is_step = listed.moment ? !in_fluid : listed.function == 2;
  source.wavelet = {.type = is_step ? Wavelet::Type::step : Wavelet::Type::gaussian,
                    .delay = listed.shift,
                    .half_duration = duration};
  return (in_fluid && !is_step ? 3 : listed.moment ? 2 : 1.5) * (listed.shift - duration);
}

void read_listed_sources(const Section& section, Reading& input) {
  const auto function = static_cast<Function>(
      section.get("function", "listed").choice({"listed", "ricker", "external"}));
  std::vector<ListedSource> all =
      read_source_file(input.path_at(section, "file"), function == Function::external);
  if (function == Function::external) {
    section.get("function_folder", ".");
    const Path folder = input.path_at(section, "function_folder");
    for (ListedSource& listed : all) listed.function_file = folder / listed.function_file;
  }
  PointList list(input);
  for (const ListedSource& listed : all) list.add(section, listed.where, 1000);
  const std::vector<Spot> spots = list.resolve();
  std::vector<mesh::Point> positions(spots.size());
  std::ranges::transform(spots, positions.begin(), &Spot::position);
  const auto kinds = mesh::kinds_at(*input.problem.mesh, input.problem.classifier(), positions);

  const double first_shift = std::ranges::min(all, {}, &ListedSource::shift).shift;
  if (const auto date = all[0].date; date && std::abs(first_shift) < 1e6)
    input.time.date = *date + first_shift;
  for (std::size_t s = 0; s < all.size(); ++s) {
    ListedSource& listed = all[s];
    listed.shift -= first_shift;
    if (const auto duration = section.find("half_duration")) {
      if (function != Function::listed || (!listed.moment && listed.function == 1))
        duration->refuse("is for steps and Gaussians only; leave it out");
      listed.duration = duration->positive();
    }
    Source source{{},
                  listed.force,
                  listed.moment.value_or(Sym3<double>{}),
                  {},
                  "the source of " + listed.where.place};
    move_to(source, spots[s]);
    const bool in_fluid = kinds[s] == static_cast<std::uint8_t>(waves::Kind::fluid);
    if (in_fluid && !listed.moment) {  // SPECFEM3D takes it for an explosion.
      source.moment = isotropic(listed.factor);
      source.force = {};
    }
    input.earliest_start =
        std::min(input.earliest_start, set_wavelet(source, listed, function, in_fluid, input));
    input.problem.sources.push_back(std::move(source));
  }
}

}  // namespace

Wavelet read_wavelet(const Entry& entry, const Path& folder) {
  const Section any(entry, {"type", "delay", "frequency", "half_duration", "path"});
  const int type = any["type"].choice({"ricker", "step", "gaussian", "file"});
  const std::string_view parameter =
      Words{"frequency", "half_duration", "half_duration", "path"}[type];
  const Section section(entry, {"type", "delay", parameter});

  Wavelet wavelet{.type = static_cast<Wavelet::Type>(type),
                  .delay = section.get("delay", 0.0).number()};
  if (wavelet.type == Wavelet::Type::file) {
    wavelet.samples = waves::Samples(read_series(path_at(folder, section, "path")));
  } else if (wavelet.type == Wavelet::Type::ricker) {
    wavelet.frequency = section[parameter].positive();
  } else {
    wavelet.half_duration = section[parameter].positive();
  }
  return wavelet;
}

void read_sources(const Entry& list, Reading& input) {
  std::vector<Source>& sources = input.problem.sources;
  PointList points(input);
  std::vector<std::size_t> places;
  const std::vector<Entry> entries = list.list();
  for (std::size_t e = 0; e < entries.size(); ++e) {
    const Words of_file{"file", "vertical", "function", "function_folder", "half_duration"};
    Words any = points.keys_with({"force", "moment", "wavelet"});
    any.insert(any.end(), of_file.begin(), of_file.end());
    if (Section(entries[e], any).find("file")) {
      read_listed_sources(Section(entries[e], of_file), input);
      continue;
    }
    const Section section(entries[e], points.keys_with({"force", "moment", "wavelet"}));
    places.push_back(sources.size());
    sources.push_back(read_source(section, input));
    sources.back().name = fmt::format("source[{}]", e);
    points.add(section);
    input.earliest_start = std::min(input.earliest_start, waves::onset(sources.back().wavelet));
  }
  if (sources.empty()) list.refuse("there is none; add a [[source]]");
  const std::vector<Spot> spots = points.resolve();
  for (std::size_t i = 0; i < places.size(); ++i) move_to(sources[places[i]], spots[i]);
}

}  // namespace starsem::io
