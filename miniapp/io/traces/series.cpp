#include "miniapp/io/traces/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {

namespace {

bool is_no_number(std::string_view word) {
  const std::string name = lower_case(word.substr(word.find_first_of("+-") == 0 ? 1 : 0));
  return name == "nan" || name == "inf" || name == "infinity";
}

std::vector<TimedValue> read_lines(const Path& path, bool takes_nan) {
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
    series.push_back({*time, takes_nan && is_no_number(file.words()[1]) ? NAN : file.number(1)});
  }
  if (series.empty()) throw InputError(path.string() + ": has no samples");
  return series;
}

bool is_on(const std::vector<TimedValue>& series, const TimeAxis& axis) {
  std::int64_t n = 0;
  return std::ssize(series) == axis.steps &&
         std::ranges::all_of(series, [&](const TimedValue& own) {
           return std::abs(own.time - axis.at(n++)) <= 0.1 * axis.dt;
         });
}

std::vector<double> values_of(const std::vector<TimedValue>& series) {
  std::vector<double> values(series.size());
  std::ranges::transform(series, values.begin(), &TimedValue::value);
  return values;
}

}  // namespace

std::vector<TimedValue> read_series(const Path& path) {
  return read_lines(path, /*takes_nan=*/false);
}

std::vector<double> read_series_on(const Path& path, const TimeAxis& axis) {
  const std::vector<TimedValue> series = read_series(path);
  if (is_on(series, axis)) return values_of(series);
  throw InputError(fmt::format(
      "{}: has {} samples from {:.9g} s to {:.9g} s, but the run has {} from {:.9g} s to "
      "{:.9g} s, evenly spaced; resample it, or set time.dt and time.steps to match, and "
      "time.start unless the case has [noise]",
      path.string(), series.size(), series.front().time, series.back().time, axis.steps, axis.start,
      axis.at(axis.steps - 1)));
}

std::pair<TimeAxis, std::vector<double>> read_even_series(const Path& path,
                                                          const TimeAxis& likely) {
  const std::vector<TimedValue> series = read_lines(path, /*takes_nan=*/true);
  if (is_on(series, likely)) return {likely, values_of(series)};
  if (series.size() == 1) return {{series[0].time, likely.dt, 1}, values_of(series)};
  std::vector<double> intervals;
  for (std::size_t n = 1; n < series.size(); ++n)
    intervals.push_back(series[n].time - series[n - 1].time);
  const auto middle = intervals.begin() + (std::ssize(intervals) - 1) / 2;
  std::ranges::nth_element(intervals, middle);
  double count = 0;
  for (const double interval : intervals) count += std::round(interval / *middle);
  const auto refusal = [&] {
    return InputError(path.string() +
                      ": its times are not evenly spaced; resample it, or print more digits");
  };
  if (!(count < 100.0 * static_cast<double>(series.size()))) throw refusal();
  const TimeAxis axis{series[0].time, (series.back().time - series[0].time) / count,
                      1 + std::llround(count)};
  std::vector<double> values(axis.steps, NAN);
  for (const auto& [time, value] : series) {
    const std::int64_t n = std::llround((time - axis.start) / axis.dt);
    if (std::abs(time - axis.at(n)) > 0.1 * axis.dt) throw refusal();
    values[n] = value;
  }
  return {axis, values};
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
