// Whole text files, with errors that name the file and the cause.
#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>

namespace starsem::io {

using Path = std::filesystem::path;

/// Throws InputError unless the file is a readable one of at most `max_bytes`.
std::string read_text(const Path& path, std::size_t max_bytes);

/// The first 64 KiB, or nothing if it cannot be read.
std::string head_of(const Path& path);

void write_text(const Path& path, std::string_view text, std::ios::openmode mode = std::ios::trunc);

/// A file that is there, parts of which are overwritten. Several threads may write at once.
class PatchedFile {
 public:
  explicit PatchedFile(Path path);
  ~PatchedFile();
  PatchedFile(const PatchedFile&) = delete;
  PatchedFile& operator=(const PatchedFile&) = delete;

  void write(std::size_t offset, std::span<const std::byte> bytes) const;
  /// Reports what the destructor could not.
  void close();

 private:
  Path path_;
  int descriptor_;
};

/// Where a file is written that must appear whole or not at all.
inline Path draft_of(const Path& path) { return path.string() + ".draft"; }

void sync_to_disk(const Path& path);

/// Puts the draft in the file's place, in one step.
void publish_draft(const Path& path);

}  // namespace starsem::io
