#include "miniapp/io/tables/survey_files.hpp"

#include <GeographicLib/TransverseMercator.hpp>
#include <fmt/format.h>

#include <map>

#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {

std::vector<ListedStation> read_station_file(const Path& path) {
  std::vector<ListedStation> stations;
  std::map<std::string, int> uses;
  for (TextFile file(path, max_list_bytes, ",\"'"); file.next();) {
    file.require_columns(6, "a station's name, network, latitude, longitude, elevation and burial");
    std::string name = fmt::format("{}.{}", file.words()[1], file.words()[0]);
    if (const int use = ++uses[name]; use > 1) name += fmt::format("_{:02}", use);
    stations.push_back({name, {file.number(2), file.number(3), file.number(5), file.place()}});
  }
  if (stations.empty())
    throw InputError(path.string() + ": has no station; list one, or use --set 'receiver=[]'");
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

std::array<double, 2> degrees_in(int utm_zone, const mesh::Point& x) {
  std::array<double, 2> degrees{};
  GeographicLib::TransverseMercator::UTM().Reverse(6.0 * std::abs(utm_zone) - 183, x.x - 5e5,
                                                   x.y - (utm_zone < 0 ? 1e7 : 0), degrees[0],
                                                   degrees[1]);
  return degrees;
}

mesh::Point unproject(const mesh::Point& position, int utm_zone, const mesh::Bounds& near) {
  const double east = std::clamp(position.x, -1e7, 1e7);  // Far beyond, it overflows.
  const auto [latitude, longitude] = degrees_in(utm_zone, {east, position.y, 0});
  const double middle = (near.low.x + near.high.x) / 2;
  return {middle + std::remainder(longitude - middle, 360), latitude, position.z};
}

}  // namespace starsem::io
