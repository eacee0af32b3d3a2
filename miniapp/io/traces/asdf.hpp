#pragma once

#include "miniapp/io/files/hdf5.hpp"
#include "miniapp/io/traces/time_axis.hpp"

namespace starsem::io {

/// Waveforms in the Adaptable Seismic Data Format 1.0.3.
class AsdfFile {
 public:
  AsdfFile(const Path& path, Hdf5File::Mode mode);

  /// `station` is NET.STA, and `date` that of t = 0 in seconds since 1970.
  void add(const std::string& station, std::string_view channel, std::string_view tag, double date,
           const TimeAxis& axis, std::span<const double> values);
  void flush() { file_.flush(); }

 private:
  Hdf5File file_;
  std::string last_station_;
};

}  // namespace starsem::io
