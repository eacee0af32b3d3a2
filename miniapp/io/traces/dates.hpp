// Dates, as seconds since 1970 in UTC, with no leap seconds.
#pragma once

#include <optional>
#include <string>

namespace starsem::io {

/// From such as 2009-08-24T00:20:03.5, in UTC unless an offset follows.
std::optional<double> parse_date(std::string_view text);

/// The same form, in whole seconds, rounded down.
std::string date_text(double date);
/// And with microseconds and a Z.
std::string exact_date_text(double date);

}  // namespace starsem::io
