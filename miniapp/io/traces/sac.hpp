#pragma once

#include <span>

#include "mesh/geometry/element.hpp"
#include "miniapp/io/files/files.hpp"
#include "miniapp/io/traces/time_axis.hpp"

namespace starsem::io {

/// SAC's limit for the names of a network and of a station.
inline constexpr std::size_t max_sac_name = 8;

struct SacHeader {
  std::string station, channel;  ///< such as NET.STA and BXZ
  double date;                   ///< of t = 0, in seconds since 1970
  double radius;                 ///< of the planet; with 0, no places are written
  mesh::Point receiver, event;
};

/// Binary SAC of header version 6.
void write_sac(const Path& path, const SacHeader& header, const TimeAxis& axis,
               std::span<const double> values);

}  // namespace starsem::io
