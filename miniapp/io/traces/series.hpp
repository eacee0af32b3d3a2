// Text files of two columns, time and value.
#pragma once

#include <span>
#include <vector>

#include "miniapp/io/files/files.hpp"
#include "miniapp/io/traces/time_axis.hpp"

namespace starsem::io {

/// Times must ascend. Blank lines and what follows a '#' are skipped.
std::vector<TimedValue> read_series(const Path& path);

/// Throws InputError unless the file has a sample for each step, within a tenth of dt.
std::vector<double> read_series_on(const Path& path, const TimeAxis& axis);

/// For observed traces, whose values may be NaN or infinite, and whose missing lines become NaN.
/// The times are the `likely` ones if they are within a tenth of a step of those. Throws InputError
/// unless they are evenly spaced.
std::pair<TimeAxis, std::vector<double>> read_even_series(const Path& path, const TimeAxis& likely);

/// Writes series that have the same times, and so many digits. Several threads may call it.
class SeriesWriter {
 public:
  SeriesWriter(const TimeAxis& axis, int digits);

  /// Takes at most a value for each step.
  void operator()(const Path& path, std::span<const double> values) const;

 private:
  std::vector<std::string> times_;
  int digits_;
};

/// The first letter of a channel, from the sampling interval.
char band_code(double dt);

}  // namespace starsem::io
