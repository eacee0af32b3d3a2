// StationXML 1.1 and QuakeML 1.2, as far as they tell places and directions.
#pragma once

#include <map>
#include <span>

#include "miniapp/io/traces/recording.hpp"

namespace starsem::io {

/// In degrees, and in metres: `depth` is below `elevation`.
struct GeographicPlace {
  double latitude, longitude, elevation, depth;
};

/// That of a channel that ends in X or E, Y or N, or Z.
std::optional<Orientation> usual_orientation(std::string_view channel);

struct PlacedStation {
  std::string name;  ///< NET.STA
  GeographicPlace place;
};

/// Each station has all the channels. `date` is that of the event.
std::string station_xml(std::span<const PlacedStation> stations,
                        const std::vector<std::string>& channels, double dt, double date);
std::string quake_xml(const GeographicPlace& place, double date);

/// The orientations of channels, from any number of StationXML documents.
class Inventory {
 public:
  /// Throws InputError, naming `origin`, unless it is XML.
  void add(std::string_view text, const std::string& origin);
  /// Gives it the one that held at its start, unless it has one.
  void orient(Recording& recording) const;

 private:
  struct Epoch {
    double first, last;
    Orientation orientation;
  };

  std::multimap<std::string, Epoch> epochs_;  ///< by NET.STA.LOC.CHA
};

}  // namespace starsem::io
