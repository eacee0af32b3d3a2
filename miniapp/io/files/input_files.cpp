#include "miniapp/io/files/input_files.hpp"

#include <boost/crc.hpp>

#include <array>
#include <cstring>
#include <fstream>

#include "starsem/error.hpp"

namespace starsem::io {
namespace {

thread_local InputFiles* watched = nullptr;

void add_watched(const std::filesystem::path& path, const auto& add_bytes) {
  if (watched == nullptr) return;
  watched->paths.insert(path);
  boost::crc_32_type crc;
  crc.process_bytes(&watched->digest, sizeof watched->digest);
  add_bytes(crc);
  watched->digest = crc.checksum();
}

}  // namespace

InputFiles::Watch::Watch(InputFiles& files) { watched = &files; }

InputFiles::Watch::~Watch() { watched = nullptr; }

void InputFiles::note(const std::filesystem::path& path, std::string_view bytes) {
  add_watched(path,
              [&](boost::crc_32_type& crc) { crc.process_bytes(bytes.data(), bytes.size()); });
}

void InputFiles::note_whole(const std::filesystem::path& path) {
  add_watched(path, [&](boost::crc_32_type& crc) {
    if (std::error_code missing; std::filesystem::is_other(path, missing))
      throw InputError(path.string() + ": is not a plain file");
    std::ifstream file(path, std::ios::binary);
    for (std::array<char, 65536> chunk{}; file;)
      crc.process_bytes(chunk.data(), file.read(chunk.data(), chunk.size()).gcount());
    if (!file.eof()) throw InputError(path.string() + ": cannot be read: " + std::strerror(errno));
  });
}

}  // namespace starsem::io
