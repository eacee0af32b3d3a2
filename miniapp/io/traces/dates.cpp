#include "miniapp/io/traces/dates.hpp"

#include <fmt/chrono.h>
#include <toml++/toml.h>

#include <cmath>

namespace starsem::io {

std::optional<double> parse_date(std::string_view text) {
  std::optional<toml::date_time> found;
  try {
    found = toml::parse(fmt::format("date = {}", text))["date"].value<toml::date_time>();
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
  if (!found) return std::nullopt;
  const auto& [date, time, offset] = *found;
  const std::chrono::sys_days day = std::chrono::year(date.year) / date.month / date.day;
  return 86400.0 * static_cast<double>(day.time_since_epoch().count()) + 3600.0 * time.hour +
         60.0 * (time.minute - (offset ? offset->minutes : 0)) + time.second +
         1e-9 * time.nanosecond;
}

std::string date_text(double date) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}",
                     fmt::gmtime(static_cast<std::time_t>(std::floor(date))));
}

std::string exact_date_text(double date) {
  const double seconds = std::floor(date + 5e-7);
  return fmt::format("{}.{:06}Z", date_text(seconds), std::llround(1e6 * (date - seconds)));
}

}  // namespace starsem::io
