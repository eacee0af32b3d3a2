#include "miniapp/io/files/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "miniapp/io/files/input_files.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

[[noreturn]] void fail_to_write(const Path& path) {
  throw std::runtime_error(
      fmt::format("{}: cannot be written: {}", path.string(), std::strerror(errno)));
}

}  // namespace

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
  InputFiles::note(path, text);
  return text;
}

std::string head_of(const Path& path) {
  std::string head(1 << 16, ' ');
  std::ifstream file(path, std::ios::binary);
  head.resize(file.read(head.data(), std::ssize(head)).gcount());
  return head;
}

void write_text(const Path& path, std::string_view text, std::ios::openmode mode) {
  std::ofstream file(path, mode);
  file << text;
  file.close();
  if (!file) fail_to_write(path);
}

PatchedFile::PatchedFile(Path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_WRONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_to_write(path_);
}

PatchedFile::~PatchedFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void PatchedFile::write(std::size_t offset, std::span<const std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written =
        pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (written < 0 && errno != EINTR) fail_to_write(path_);
    done += std::max<ssize_t>(written, 0);
  }
}

void PatchedFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_to_write(path_);
}

void sync_to_disk(const Path& path) {
  const int file = open(path.c_str(), O_RDONLY);
  const int error = file < 0 || fsync(file) != 0 ? errno : 0;
  close(file);
  if (error != 0) throw std::system_error(error, std::generic_category(), path.string());
}

void publish_draft(const Path& path) { std::filesystem::rename(draft_of(path), path); }

}  // namespace starsem::io
