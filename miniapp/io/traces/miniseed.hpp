// miniSEED 2, by libmseed.
#pragma once

#include <span>

#include "miniapp/io/files/files.hpp"
#include "miniapp/io/traces/recording.hpp"
#include "miniapp/io/traces/time_axis.hpp"

namespace starsem::io {

/// Its limits for the names of a network and of a station, and for the interval in seconds.
inline constexpr std::size_t max_seed_network = 2, max_seed_station = 5;
inline constexpr double least_seed_interval = 4e-6;

/// By the start of a file.
bool is_miniseed(std::string_view head);

/// One for each unbroken piece of each channel. Throws InputError for a damaged file.
std::vector<Recording> read_miniseed(const Path& path);

/// `date` is that of t = 0. Several threads may call it.
void write_miniseed(const Path& path, const std::string& station, const std::string& channel,
                    double date, const TimeAxis& axis, std::span<const double> values);

}  // namespace starsem::io
