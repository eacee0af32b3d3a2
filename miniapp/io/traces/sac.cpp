#include "miniapp/io/traces/sac.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <numeric>

#include "mesh/generators/globe.hpp"

namespace starsem::io {
namespace {

constexpr int undefined = -12345;

namespace real {
enum : std::uint8_t {
  delta = 0,
  depmin,
  depmax,
  b = 5,
  e,
  o,
  stla = 31,
  stdp = 34,
  evla,
  evdp = 38,
  depmen = 56,
  cmpaz,
  cmpinc,
  count = 70
};
}
namespace whole {
enum : std::uint8_t {
  nzyear = 0,
  nvhdr = 6,
  npts = 9,
  iftype = 15,
  iztype = 17,
  leven = 35,
  lpspol,
  lovrok,
  lcalda,
  count = 40
};
}

template <class Container>
std::string_view bytes_of(const Container& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]};
}

}  // namespace

void write_sac(const Path& path, const SacHeader& header, const TimeAxis& axis,
               std::span<const double> values) {
  const auto& [station, channel, date, radius, receiver, event] = header;
  const std::vector<float> samples(values.begin(), values.end());
  std::array<double, real::count> reals{};
  reals.fill(undefined);
  reals[real::delta] = axis.dt;
  reals[real::depmin] = std::ranges::min(samples);
  reals[real::depmax] = std::ranges::max(samples);
  reals[real::depmen] =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  reals[real::b] = axis.start;
  reals[real::e] = axis.at(axis.steps - 1);
  reals[real::o] = 0;
  if (radius > 0) {
    std::ranges::copy(mesh::degrees_of(receiver), &reals[real::stla]);
    std::ranges::copy(mesh::degrees_of(event), &reals[real::evla]);
    reals[real::stdp] = radius - mesh::length(receiver);
    reals[real::evdp] = (radius - mesh::length(event)) / 1000;
  }
  if (const std::size_t way = std::string_view("XEYNZ").find(channel.back());
      way != std::string_view::npos && !path.stem().string().ends_with("seme")) {
    reals[real::cmpaz] = way < 2 ? 90 : 0;
    reals[real::cmpinc] = way < 4 ? 90 : 0;
  }

  const double milliseconds = std::round(1000 * date);
  const auto seconds = static_cast<std::time_t>(std::floor(milliseconds / 1000));
  std::tm time{};
  gmtime_r(&seconds, &time);
  std::array<std::int32_t, whole::count> wholes{};
  wholes.fill(undefined);
  std::ranges::copy(
      std::array{1900 + time.tm_year, 1 + time.tm_yday, time.tm_hour, time.tm_min, time.tm_sec,
                 static_cast<int>(milliseconds - 1000 * static_cast<double>(seconds))},
      &wholes[whole::nzyear]);
  wholes[whole::nvhdr] = 6;
  wholes[whole::npts] = static_cast<std::int32_t>(samples.size());
  wholes[whole::iftype] = 1;   // a time series
  wholes[whole::iztype] = 11;  // counted from the origin time
  wholes[whole::leven] = wholes[whole::lpspol] = wholes[whole::lovrok] = 1;
  wholes[whole::lcalda] = 0;

  std::string words = fmt::format("{:<8}{:<16}", station.substr(station.find('.') + 1), undefined);
  for (int word = 3; word < 20; ++word) words += fmt::format("{:<8}", undefined);
  words += fmt::format("{:<8}{:<8}{:<8}{:<8}", channel, station.substr(0, station.find('.')),
                       undefined, undefined);
  write_text(path,
             fmt::format("{}{}{}{}", bytes_of(std::vector<float>(reals.begin(), reals.end())),
                         bytes_of(wholes), words, bytes_of(samples)),
             std::ios::binary);
}

}  // namespace starsem::io
