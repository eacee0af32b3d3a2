#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string_view>

namespace starsem::io {

/// The files that a case has read, whichever reader opened them.
struct InputFiles {
  std::set<std::filesystem::path> paths{};
  /// A checksum of all that was read, in its order; 0 if nothing was.
  std::uint32_t digest = 0;

  /// While it lasts, all that this thread reads is added to a list.
  class Watch {
   public:
    explicit Watch(InputFiles& files);
    ~Watch();
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
  };

  /// read_text() calls it. A file that is read in parts gives a checksum for its bytes.
  static void note(const std::filesystem::path& path, std::string_view bytes);
  /// As if read_text() had read it, however large it is. Throws InputError if it cannot be read.
  static void note_whole(const std::filesystem::path& path);
};

}  // namespace starsem::io
