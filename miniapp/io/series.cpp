#include "miniapp/io/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "starsem/error.hpp"

namespace starsem::io {
namespace {

constexpr std::size_t max_series_bytes = 256 << 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Not a number, unless the whole word is one. Fortran writes exponents with a D.
double number_in(std::string word) {
  std::ranges::replace_if(word, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  char* end = nullptr;
  const double value = std::strtod(word.c_str(), &end);
  return end == word.c_str() + word.size() ? value : std::nan("");
}

std::vector<double> numbers_in(const std::string& line) {
  std::istringstream words(line.substr(0, line.find('#')));
  std::vector<double> numbers;
  for (std::string word; numbers.size() < 3 && words >> word;) numbers.push_back(number_in(word));
  return numbers;
}

}  // namespace

std::vector<waves::TimedValue> read_series(const Path& path) {
  std::string text = read_text(path, max_series_bytes);
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  std::istringstream lines(std::move(text));
  std::vector<waves::TimedValue> series;
  std::size_t line_number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++line_number;
    const auto refuse = [&](std::string_view reason) {
      return InputError(fmt::format("{}:{}: {}", path.string(), line_number, reason));
    };
    const std::vector<double> numbers = numbers_in(line);
    if (numbers.empty()) continue;
    if (numbers.size() != 2 || !std::isfinite(numbers[0]) || !std::isfinite(numbers[1])) {
      throw refuse(
          "expected a time and a value: two finite numbers with decimal points, separated by "
          "spaces or tabs. Save it in ASCII or UTF-8 with LF or CRLF line ends, and start a header "
          "with '#'");
    }
    if (!series.empty() && numbers[0] <= series.back().time) {
      throw refuse("this time is not after the one before; sort the lines, or print more digits");
    }
    series.push_back({numbers[0], numbers[1]});
  }
  if (series.empty()) throw InputError(path.string() + ": has no samples");
  return series;
}

std::vector<double> read_series_on(const Path& path, const waves::TimeAxis& axis) {
  const std::vector<waves::TimedValue> series = read_series(path);
  std::vector<double> values;
  for (const auto& [time, value] : series) {
    const double expected = axis.at(std::ssize(values));
    if (std::ssize(series) != axis.steps || std::abs(time - expected) > 0.1 * axis.dt) {
      throw InputError(fmt::format(
          "{}: has {} samples from {:.9g} s to {:.9g} s, but the run has {} from {:.9g} s to "
          "{:.9g} s, evenly spaced; resample it, or set time.start, time.dt and time.steps to "
          "match",
          path.string(), series.size(), series.front().time, series.back().time, axis.steps,
          axis.start, axis.at(axis.steps - 1)));
    }
    values.push_back(value);
  }
  return values;
}

void write_series(const Path& path, const waves::TimeAxis& axis, std::span<const double> values,
                  int digits) {
  // Fixed-point times show no rounding noise near zero.
  const int decimals = std::max(0, 6 - static_cast<int>(std::floor(std::log10(axis.dt))));
  std::string text;
  for (std::int64_t n = 0; n < std::ssize(values); ++n) {
    fmt::format_to(std::back_inserter(text), "{: .{}f} {: .{}e}\n", axis.at(n), decimals, values[n],
                   digits - 1);
  }
  write_text(path, text);
}

}  // namespace starsem::io
