#include "miniapp/io/files/input_files.hpp"

#include <boost/crc.hpp>

namespace starsem::io {
namespace {

thread_local InputFiles* watched = nullptr;

}  // namespace

InputFiles::Watch::Watch(InputFiles& files) { watched = &files; }

InputFiles::Watch::~Watch() { watched = nullptr; }

void InputFiles::note(const std::filesystem::path& path, std::string_view bytes) {
  if (watched == nullptr) return;
  watched->paths.insert(path);
  boost::crc_32_type crc;
  crc.process_bytes(&watched->digest, sizeof watched->digest);
  crc.process_bytes(bytes.data(), bytes.size());
  watched->digest = crc.checksum();
}

}  // namespace starsem::io
