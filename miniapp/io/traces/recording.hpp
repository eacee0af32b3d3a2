#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace starsem {

/// In m, m/s, m/s² and Pa.
enum class Quantity : std::uint8_t { displacement, velocity, acceleration, pressure };
inline const std::vector<std::string_view> quantity_names{"displacement", "velocity",
                                                          "acceleration", "pressure"};

/// In degrees: clockwise from north, which is y in a box, and down from the horizontal.
struct Orientation {
  double azimuth, dip;
};

/// Evenly spaced samples of one channel. A channel with gaps is several of these.
struct Recording {
  std::string station;  ///< NET.STA
  std::string channel;  ///< such as BHZ, whose last letter tells its direction
  double dt = 0;
  std::vector<double> samples{};
  /// The first sample's time, in seconds after the origin time and since 1970. It needs one of
  /// them.
  std::optional<double> start{}, date{};
  std::optional<Quantity> quantity{};
  std::optional<Orientation> orientation{};
  std::string location{};  ///< tells a station's sensors apart
  std::string tag{};       ///< and this the versions of a trace in ASDF
  std::string file{};      ///< for messages

  /// NET.STA.LOC.CHA, and then any tag after two underscores.
  std::string id() const {
    return station + '.' + location + '.' + channel + (tag.empty() ? "" : "__" + tag);
  }
};

}  // namespace starsem
