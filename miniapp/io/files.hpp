// Whole text files, with errors that name the file and the cause.
#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace starsem::io {

using Path = std::filesystem::path;

/// Throws InputError unless the file is a readable one of at most `max_bytes`.
std::string read_text(const Path& path, std::size_t max_bytes);

void write_text(const Path& path, std::string_view text, std::ios::openmode mode = std::ios::trunc);

}  // namespace starsem::io
