#include "miniapp/io/traces/sac.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <ctime>
#include <numeric>

#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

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
  stlo,
  stel,
  stdp,
  evla,
  evlo,
  evel,
  evdp,
  user0 = 40,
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
  idep,
  iztype,
  leven = 35,
  lpspol,
  lovrok,
  lcalda,
  count = 40
};
}

constexpr std::size_t words_offset = 440, header_bytes = 632;

/// The numbers and words of a file, in its byte order.
class SacBytes {
 public:
  /// It must have the whole header.
  explicit SacBytes(std::string_view bytes) : bytes_(bytes) { is_swapped_ = !has_known_version(); }

  template <class T>
  T at(std::size_t offset) const {
    std::array<char, sizeof(T)> own{};
    bytes_.copy(own.data(), own.size(), offset);
    if (is_swapped_) std::ranges::reverse(own);
    return std::bit_cast<T>(own);
  }
  std::int32_t whole(int index) const {
    return at<std::int32_t>(std::size_t{4} * (real::count + index));
  }
  /// The shortest decimal that has those bits. The float nearest 0.01 s would lose 2 ms in a day.
  std::optional<double> real(int index) const {
    const auto value = at<float>(std::size_t{4} * index);
    if (value == undefined) return std::nullopt;
    return number_in(fmt::to_string(value)).value_or(value);
  }
  /// They have eight letters each.
  std::string word(int index) const {
    std::string_view text = bytes_.substr(words_offset + std::size_t{8} * index, 8);
    text = trimmed(text.substr(0, text.find('\0')));
    return text == "-12345" ? "" : std::string(text);
  }
  bool has_known_version() const { return whole(whole::nvhdr) == 6 || whole(whole::nvhdr) == 7; }

  std::optional<double> reference_date() const {
    const auto part = [&](int index) { return whole(whole::nzyear + index); };
    if (part(0) < 1800 || part(0) > 2199 || part(1) < 1) return std::nullopt;
    const std::chrono::sys_days first = std::chrono::year(part(0)) / 1 / 1;
    return 86400.0 * (static_cast<double>(first.time_since_epoch().count()) + part(1) - 1) +
           3600.0 * part(2) + 60.0 * part(3) + part(4) + 1e-3 * part(5);
  }

 private:
  std::string_view bytes_;
  bool is_swapped_ = false;
};

namespace word {
enum : std::uint8_t { kstnm = 0, khole = 3, kuser0 = 17, kcmpnm = 20, knetwk };
}

template <class Container>
std::string_view bytes_of(const Container& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]};
}

}  // namespace

void write_sac(const Path& path, const SacHeader& header, const TimeAxis& axis,
               std::span<const double> values) {
  const auto& [station, channel, date, unit, receiver, event, places] = header;
  const std::vector<float> samples(values.begin(), values.end());
  std::array<double, real::count> reals{};
  reals.fill(undefined);
  reals[real::delta] = axis.dt;
  reals[real::depmin] = std::ranges::min(samples);
  reals[real::depmax] = std::ranges::max(samples);
  reals[real::depmen] =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  // The reference time has whole milliseconds.
  const double milliseconds = std::round(1000 * date);
  reals[real::o] = std::round(1e6 * (date - milliseconds / 1000)) / 1e6;
  reals[real::b] = reals[real::o] + axis.start;
  reals[real::e] = reals[real::o] + axis.at(axis.steps - 1);
  std::ranges::copy(std::array{receiver.x, receiver.y, receiver.z, event.x, event.y, event.z},
                    &reals[real::user0]);
  if (places) {
    const auto& [own, source] = *places;
    std::ranges::copy(std::array{own.latitude, own.longitude, own.elevation, own.depth,
                                 source.latitude, source.longitude},
                      &reals[real::stla]);
    reals[real::evdp] = (source.depth - source.elevation) / 1000;
  }
  if (const auto orientation = usual_orientation(channel);
      orientation && !path.stem().string().ends_with("seme")) {
    reals[real::cmpaz] = orientation->azimuth;
    reals[real::cmpinc] = 90 + orientation->dip;
  }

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
  for (int index = word::khole; index < word::kcmpnm; ++index)
    words += fmt::format("{:<8}", index == word::kuser0 ? unit : "-12345");
  words += fmt::format("{:<8}{:<8}{:<8}{:<8}", channel, station.substr(0, station.find('.')),
                       undefined, undefined);
  write_text(path,
             fmt::format("{}{}{}{}", bytes_of(std::vector<float>(reals.begin(), reals.end())),
                         bytes_of(wholes), words, bytes_of(samples)),
             std::ios::binary);
}

bool is_sac(std::string_view head) {
  return head.size() >= header_bytes && SacBytes(head).has_known_version();
}

Recording read_sac(const Path& path) {
  const std::string bytes = read_text(path, max_data_bytes);
  const auto refuse = [&](std::string_view reason) {
    return InputError(fmt::format("{}: {}", path.string(), reason));
  };
  if (!is_sac(bytes)) throw refuse("is not binary SAC of version 6 or 7; convert it to that");
  const SacBytes sac(bytes);
  const std::int32_t count = sac.whole(whole::npts);
  const std::size_t end = header_bytes + sizeof(float) * count;
  if (count < 0 || bytes.size() < end) throw refuse("is cut short; fetch it again");
  if (sac.whole(whole::iftype) != 1 || sac.whole(whole::leven) == 0)
    throw refuse("is not an evenly spaced time series");
  // Version 7 repeats delta, b, e and o after the samples, in double precision.
  const bool has_footer = sac.whole(whole::nvhdr) == 7 && bytes.size() >= end + 4 * sizeof(double);
  const auto time = [&](int index, int in_footer) {
    return has_footer && sac.real(index) ? sac.at<double>(end + sizeof(double) * in_footer)
                                         : sac.real(index);
  };
  Recording recording{.station = sac.word(word::knetwk) + '.' + sac.word(word::kstnm),
                      .channel = sac.word(word::kcmpnm),
                      .dt = time(real::delta, 0).value_or(0),
                      .location = sac.word(word::khole)};
  if (recording.channel.empty()) recording.tag = path.filename();
  for (std::size_t offset = header_bytes; offset < end; offset += sizeof(float))
    recording.samples.push_back(sac.at<float>(offset));
  const double first = time(real::b, 1).value_or(0);
  if (const auto date = sac.reference_date()) recording.date = *date + first;
  if (const auto origin = time(real::o, 3); origin || !recording.date)
    recording.start = first - origin.value_or(0);
  if (const int kind = sac.whole(whole::idep); kind >= 6 && kind <= 8)
    recording.quantity = static_cast<Quantity>(kind - 6);
  const std::optional<double> azimuth = sac.real(real::cmpaz);
  const std::optional<double> incidence = sac.real(real::cmpinc);
  if (azimuth && incidence) recording.orientation = {*azimuth, *incidence - 90};
  return recording;
}

}  // namespace starsem::io
