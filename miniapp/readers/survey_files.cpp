#include "miniapp/readers/survey_files.hpp"

#include <GeographicLib/TransverseMercator.hpp>
#include <fmt/format.h>

#include <chrono>
#include <map>
#include <sstream>

#include "miniapp/readers/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// The lines `key: value` of one source, by their keys in lower case and without spaces.
class Fields {
 public:
  Fields(TextFile& file, std::size_t count) : place_(file.place()) {
    while (count-- > 0) {
      file.require_line(0, "a line of the source, such as 'depth: 5.0'");
      const std::string_view line = file.line();
      if (line.find(':') == std::string_view::npos)
        file.refuse("expected a line of the source, such as 'depth: 5.0'; is one missing before?");
      std::string key = lower_case(line.substr(0, line.find(':')));
      std::erase_if(key, [](char c) { return c == ' ' || c == '\t'; });
      std::string_view value = line.substr(line.rfind(':') + 1);
      value.remove_prefix(std::min(value.find_first_not_of(" \t"), value.size()));
      lines_[key] = {number_in(value), file.place()};
    }
  }

  /// By the first of its keys, or any other.
  double operator()(std::initializer_list<const char*> keys) const {
    for (const char* key : keys) {
      const auto found = lines_.find(key);
      if (found == lines_.end()) continue;
      const auto& [value, place] = found->second;
      if (!value)
        throw InputError(place +
                         ": expected one finite number, with a decimal point, after the colon");
      return *value;
    }
    throw InputError(
        fmt::format("{}: the source that starts here has no line for '{}'", place_, *keys.begin()));
  }

  const std::string& place() const { return place_; }

 private:
  std::string place_;
  std::map<std::string, std::pair<std::optional<double>, std::string>> lines_;
};

/// The catalogue's name may run into the year, as in "PDEW2015  4 25  6 11 26.00".
std::optional<double> date_in(std::string_view header) {
  std::istringstream words(
      std::string(header.substr(std::min(header.find_first_of("0123456789"), header.size()))));
  std::array<int, 5> n{};
  double second = 0;
  words >> n[0] >> n[1] >> n[2] >> n[3] >> n[4] >> second;
  if (!words || n[0] < 1800 || n[0] > 2199 ||
      !(std::abs(3600.0 * n[3] + 60.0 * n[4] + second) < 9e4))
    return std::nullopt;
  const std::chrono::year_month_day day = std::chrono::year(n[0]) / n[1] / n[2];
  if (!day.ok()) return std::nullopt;
  return 86400.0 * static_cast<double>(std::chrono::sys_days(day).time_since_epoch().count()) +
         3600.0 * n[3] + 60.0 * n[4] + second;
}

/// Moments are in dyne·cm, with r up, t south and p east.
void enter_moment(const Fields& field, ListedSource& source) {
  source.duration = field({"halfduration"});
  source.moment = 1e-7 * Sym3<double>{field({"mpp"}),  field({"mtt"}), field({"mrr"}),
                                      -field({"mrt"}), field({"mrp"}), -field({"mtp"})};
}

void enter_force(const Fields& field, ListedSource& source) {
  source.duration = field({"hdurorf0", "f0", "hdur", "halfduration"});
  const double function = field({"sourcetimefunction"});
  if (function != 0 && function != 1 && function != 2) {
    throw InputError(
        fmt::format("{}: source time function {} is not supported; use 0 (Gaussian), 1 (Ricker), 2 "
                    "(step) or an external file",
                    field.place(), function));
  }
  source.function = static_cast<int>(function);
  const mesh::Point direction{field({"componentdirvectsourcee"}),
                              field({"componentdirvectsourcen"}),
                              field({"componentdirvectsourcez_up"})};
  if (!std::isnormal(mesh::length(direction)))
    throw InputError(field.place() +
                     ": the force has no direction; give a vector that is not zero");
  source.factor = field({"factorforcesource"});
  source.force = (source.factor / mesh::length(direction)) * direction;
}

}  // namespace

std::vector<ListedSource> read_source_file(const Path& path, bool has_functions) {
  TextFile file(path, max_list_bytes);
  std::vector<ListedSource> sources;
  while (file.next()) {
    ListedSource& source = sources.emplace_back();
    const bool is_force = lower_case(file.words()[0]).starts_with("force");
    if (!is_force) source.date = date_in(file.line());
    const Fields field(file, is_force ? 10 : 12);
    source.where = {field({"latitude", "latorutm"}), field({"longitude", "longorutm"}),
                    field({"depth"}), field.place()};
    source.shift = field({"timeshift"});
    (is_force ? enter_force : enter_moment)(field, source);
    if (!has_functions) continue;
    file.require_line(0, "the name of the source time function's file");
    source.function_file = file.line();
  }
  if (sources.empty()) throw InputError(path.string() + ": has no source");
  return sources;
}

std::vector<double> read_source_function(const Path& path, std::int64_t steps) {
  std::vector<double> values;
  for (TextFile file(path, max_list_bytes); file.next();) {
    file.require_words(1, "the value of one step");
    values.push_back(file.number(0));
  }
  if (std::ssize(values) != steps) {
    throw InputError(fmt::format("{}: has {} samples, but the run has {} steps; give one for each",
                                 path.string(), values.size(), steps));
  }
  return values;
}

std::vector<ListedStation> read_station_file(const Path& path) {
  std::vector<ListedStation> stations;
  for (TextFile file(path, max_list_bytes); file.next();) {
    file.require_words(6, "a station's name, network, latitude, longitude, elevation and burial");
    stations.push_back({fmt::format("{}.{}", file.words()[1], file.words()[0]),
                        {file.number(2), file.number(3), file.number(5), file.place()}});
  }
  return stations;
}

mesh::Point project(const Whereabouts& where, int utm_zone) {
  if (utm_zone == 0) return {where.east, where.north, 0};
  if (std::abs(where.north) > 90 || std::abs(where.east) > 360) {
    throw InputError(
        fmt::format("{}: ({}, {}) is no latitude and longitude; the latitude comes first, and "
                    "metres need no UTM zone (SUPPRESS_UTM_PROJECTION)",
                    where.place, where.north, where.east));
  }
  mesh::Point x{};
  GeographicLib::TransverseMercator::UTM().Forward(6.0 * std::abs(utm_zone) - 183, where.north,
                                                   where.east, x.x, x.y);
  return x + mesh::Point{5e5, utm_zone < 0 ? 1e7 : 0, 0};
}

}  // namespace starsem::io
