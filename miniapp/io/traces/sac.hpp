#pragma once

#include <span>

#include "miniapp/io/files/files.hpp"
#include "miniapp/waves/input/case.hpp"

namespace starsem::io {

/// SAC's limit for the names of a network and of a station.
inline constexpr std::size_t max_sac_name = 8;

/// Binary SAC of header version 6.
void write_sac(const Path& path, const Case& input, const waves::Receiver& receiver,
               std::string_view channel, const waves::TimeAxis& axis,
               std::span<const double> values);

}  // namespace starsem::io
