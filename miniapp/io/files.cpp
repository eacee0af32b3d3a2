#include "miniapp/io/files.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "starsem/error.hpp"

namespace starsem::io {

std::string read_text(const Path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 65536> chunk{}; file && text.size() <= max_bytes;) {
    file.read(chunk.data(), chunk.size());
    text.append(chunk.data(), file.gcount());
  }
  if (text.size() > max_bytes) {
    throw InputError(fmt::format("{}: longer than the limit of {} bytes; is it the right file?",
                                 path.string(), max_bytes));
  }
  if (!file.eof()) {
    throw InputError(fmt::format("{}: cannot be read: {}", path.string(), std::strerror(errno)));
  }
  return text;
}

void write_text(const Path& path, std::string_view text, std::ios::openmode mode) {
  std::ofstream file(path, mode);
  file << text;
  file.close();
  if (!file) {
    throw std::runtime_error(
        fmt::format("{}: cannot be written: {}", path.string(), std::strerror(errno)));
  }
}

}  // namespace starsem::io
