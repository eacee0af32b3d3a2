// Waveforms in the Adaptable Seismic Data Format 1.0.3.
#pragma once

#include <future>
#include <thread>

#include "miniapp/io/files/hdf5.hpp"
#include "miniapp/io/traces/time_axis.hpp"

namespace starsem::io {

/// The structure of a file in which all stations have the same traces.
struct AsdfLayout {
  struct Trace {
    std::string channel, tag;
  };

  double date;  ///< of t = 0, in seconds since 1970
  TimeAxis axis;
  std::vector<std::string> stations;  ///< as NET.STA
  std::vector<Trace> traces;
  /// Empty, or a StationXML document for each station, and one of QuakeML.
  std::vector<std::string> inventories{};
  std::string event{};
};

/// For thousands of stations the structure takes longer than the values. It needs none of them, so
/// rank 0 makes it on a thread of its own, while the caller goes on. All ranks make the same calls.
class AsdfFile {
 public:
  /// Takes the values of one of a station's traces. Both are counted as in the layout.
  using Sink = std::function<void(std::size_t station, std::size_t trace, std::span<const double>)>;

  AsdfFile(const runtime::World& world, Path path, AsdfLayout layout);

  /// Writes the traces that `produce` gives on each rank, from any threads, and then moves the
  /// file.
  void finish(const std::function<void(const Sink&)>& produce, const Path& destination);

 private:
  std::string table_of(std::size_t station, std::size_t trace) const;
  /// Returns where in the file the values of each trace start.
  std::vector<std::size_t> create(const std::stop_token& stop) const;

  const runtime::World& world_;
  Path path_;
  AsdfLayout layout_;
  std::string dates_;  ///< as the tables' names have them
  std::future<std::vector<std::size_t>> offsets_;
  std::jthread maker_;
};

}  // namespace starsem::io
