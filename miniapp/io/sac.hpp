#pragma once

#include <span>

#include "miniapp/io/files.hpp"
#include "miniapp/waves/wavelet.hpp"

namespace starsem::io {

/// SAC's limit for the names of a network and of a station.
inline constexpr std::size_t max_sac_name = 8;

/// Binary SAC of header version 6. `station` is NET.STA, and `date` that of t = 0 in seconds since
/// 1970.
void write_sac(const Path& path, std::string_view station, std::string_view channel, double date,
               const waves::TimeAxis& axis, std::span<const double> values);

}  // namespace starsem::io
