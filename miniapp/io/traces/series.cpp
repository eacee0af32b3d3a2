#include "miniapp/io/traces/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {

std::vector<TimedValue> read_series(const Path& path) {
  std::vector<TimedValue> series;
  for (TextFile file(path, max_list_bytes); file.next();) {
    file.require_words(2, "a time and a value");
    const std::optional<double> time = number_in(file.words()[0]);
    if (!time)
      file.refuse(
          "expected a time and a value: two finite numbers with decimal points. Start a header "
          "with '#'");
    if (!series.empty() && *time <= series.back().time)
      file.refuse("this time is not after the one before; sort the lines, or print more digits");
    series.push_back({*time, file.number(1)});
  }
  if (series.empty()) throw InputError(path.string() + ": has no samples");
  return series;
}

std::vector<double> read_series_on(const Path& path, const TimeAxis& axis) {
  const std::vector<TimedValue> series = read_series(path);
  std::vector<double> values;
  for (const auto& [time, value] : series) {
    const double expected = axis.at(std::ssize(values));
    if (std::ssize(series) != axis.steps || std::abs(time - expected) > 0.1 * axis.dt) {
      throw InputError(fmt::format(
          "{}: has {} samples from {:.9g} s to {:.9g} s, but the run has {} from {:.9g} s to "
          "{:.9g} s, evenly spaced; resample it, or set time.dt and time.steps to match, and "
          "time.start unless the case has [noise]",
          path.string(), series.size(), series.front().time, series.back().time, axis.steps,
          axis.start, axis.at(axis.steps - 1)));
    }
    values.push_back(value);
  }
  return values;
}

SeriesWriter::SeriesWriter(const TimeAxis& axis, int digits) : digits_(digits) {
  // Fixed-point times show no rounding noise near zero.
  const int decimals = std::max(0, 6 - static_cast<int>(std::floor(std::log10(axis.dt))));
  for (std::int64_t n = 0; n < axis.steps; ++n)
    times_.push_back(fmt::format("{: .{}f} ", axis.at(n), decimals));
}

void SeriesWriter::operator()(const Path& path, std::span<const double> values) const {
  std::string text;
  std::array<char, 32> number{};
  for (std::size_t n = 0; n < values.size(); ++n) {
    number[0] = ' ';
    char* end = std::to_chars(&number[std::signbit(values[n]) ? 0 : 1], &number.back(), values[n],
                              std::chars_format::scientific, digits_ - 1)
                    .ptr;
    *end = '\n';
    text.append(times_[n]).append(number.data(), end + 1 - number.data());
  }
  write_text(path, text);
}

char band_code(double dt) {
  constexpr std::array limits{0.001, 0.004, 0.0125, 0.1};  // the longest steps of F, C, H and B
  return dt >= 1 ? 'L' : "FCHBM"[std::ranges::lower_bound(limits, dt) - limits.begin()];
}

}  // namespace starsem::io
