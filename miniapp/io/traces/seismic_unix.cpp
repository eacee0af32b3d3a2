#include "miniapp/io/traces/seismic_unix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// Where a trace's header has its numbers, by the names of Seismic Unix.
namespace su_field {
enum Offset : std::uint8_t {
  tracl = 0,
  offset = 36,
  gelev = 40,
  sdepth = 48,
  sx = 72,
  sy = 76,
  gx = 80,
  gy = 84,
  ns = 114,
  dt = 116,
  d2 = 188,
  samples = 240
};
}  // namespace su_field

template <class Number>
Number su_number(std::string_view trace, std::size_t offset) {
  Number number{};
  std::memcpy(&number, &trace[offset], sizeof number);
  return number;
}

/// In µs; or as SPECFEM3D has it, in ms or s if a signed number of 16 bits cannot hold those.
std::uint16_t su_interval(double dt) {
  constexpr double most = INT16_MAX;
  const double unit = dt * 1e6 < most + 0.5 ? 1e-6 : dt * 1e3 < most + 0.5 ? 1e-3 : 1;
  return static_cast<std::uint16_t>(std::min(most, std::round(dt / unit)));
}

std::vector<double> su_samples(std::string_view trace, const Path& path) {
  std::vector<double> values;
  for (std::size_t at = su_field::samples; at < trace.size(); at += sizeof(float))
    values.push_back(su_number<float>(trace, at));
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    throw InputError(path.string() + ": has a value that is not finite; is its byte order right?");
  return values;
}

}  // namespace

std::size_t SuGather::trace_bytes() const { return su_field::samples + axis.steps * sizeof(float); }

std::string SuGather::trace(std::size_t station, const mesh::Point& position,
                            std::span<const double> values) const {
  std::string bytes(trace_bytes(), '\0');
  const auto put = [&](std::size_t at, auto number) {
    std::memcpy(&bytes[at], &number, sizeof number);
  };
  for (const auto& [at, number] : {std::pair{su_field::tracl, static_cast<double>(station + 1)},
                                   {su_field::offset, position.x - source.x},
                                   {su_field::gelev, position.z},
                                   {su_field::sdepth, source.z},
                                   {su_field::sx, source.x},
                                   {su_field::sy, source.y},
                                   {su_field::gx, position.x},
                                   {su_field::gy, position.y}})
    put(at, static_cast<std::int32_t>(std::clamp(std::round(number), -2e9, 2e9)));
  put(su_field::ns, static_cast<std::uint16_t>(axis.steps));
  put(su_field::dt, su_interval(axis.dt));
  put(su_field::d2, static_cast<float>(spacing));
  for (std::size_t n = 0; n < values.size(); ++n)
    put(su_field::samples + n * sizeof(float), static_cast<float>(values[n]));
  return bytes;
}

std::optional<std::string> su_component_of(const Path& path) {
  const std::string name = path.filename();
  const std::size_t digits = name.find_first_not_of("0123456789");
  for (const char* component : {"dx", "dy", "dz", "p"}) {
    if (digits > 0 && digits < name.size() &&
        name.substr(digits) == fmt::format("_{}_SU.adj", component))
      return component;
  }
  return std::nullopt;
}

/// The headers' counts of samples are often 0, so the length of a trace follows from the files'.
std::vector<std::vector<double>> read_su_traces(const std::vector<Path>& files,
                                                std::size_t stations) {
  std::vector<std::string> contents;
  std::size_t total = 0;
  for (const Path& path : files)
    total += contents.emplace_back(read_text(path, max_data_bytes)).size();
  const std::size_t length = total / std::max<std::size_t>(1, stations);
  std::vector<std::vector<double>> traces(stations);
  for (std::size_t f = 0; f < files.size(); ++f) {
    const std::string_view bytes = contents[f];
    if (length <= su_field::samples || length % sizeof(float) != 0 || length * stations != total ||
        bytes.size() % length != 0) {
      throw InputError(fmt::format(
          "{}: expected a header of 240 bytes and a trace in single precision for each of the {} "
          "stations, in the files of this component together",
          files[f].string(), stations));
    }
    for (std::size_t at = 0; at < bytes.size(); at += length) {
      const std::size_t station =
          files.size() == 1 ? at / length : su_number<std::uint32_t>(bytes, at) - std::size_t{1};
      if (station >= stations || !traces[station].empty()) {
        throw InputError(fmt::format(
            "{}: with a file for each rank, the headers must number the stations from 1 to {} "
            "(tracl); or join the files in the order of the stations",
            files[f].string(), stations));
      }
      traces[station] = su_samples(bytes.substr(at, length), files[f]);
    }
  }
  return traces;
}

}  // namespace starsem::io
