#pragma once

#include <span>

#include "mesh/geometry/element.hpp"
#include "miniapp/io/files/files.hpp"
#include "miniapp/io/traces/metadata.hpp"
#include "miniapp/io/traces/time_axis.hpp"

namespace starsem::io {

/// SAC's limit for the names of a network and of a station.
inline constexpr std::size_t max_sac_name = 8;

struct SacHeader {
  std::string station, channel;  ///< such as NET.STA and BXZ
  double date;                   ///< of t = 0, in seconds since 1970
  std::string_view unit;
  mesh::Point receiver, event;
  std::optional<std::array<GeographicPlace, 2>> places;  ///< of those two, if the mesh has a map
};

/// Binary SAC of header version 6.
void write_sac(const Path& path, const SacHeader& header, const TimeAxis& axis,
               std::span<const double> values);

/// By the start of a file.
bool is_sac(std::string_view head);

/// Binary SAC of header version 6 or 7, in either byte order. Throws InputError for anything else.
Recording read_sac(const Path& path);

}  // namespace starsem::io
