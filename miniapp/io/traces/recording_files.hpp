// Observed traces in text, SAC, miniSEED or ASDF, with StationXML beside them.
#pragma once

#include <functional>

#include "miniapp/io/files/files.hpp"
#include "miniapp/io/traces/recording.hpp"
#include "miniapp/io/traces/time_axis.hpp"

namespace starsem::io {

struct RecordingFile {
  enum class Format : std::uint8_t { station_xml, text, sac, miniseed, asdf };

  Path path;
  Format format;
  std::optional<Quantity> quantity{};  ///< as its name tells, such as by .semv or .semv.sac
};

/// In order. Hidden files, such as those that macOS leaves in archives, are left out.
std::vector<Path> files_in(const Path& folder);

/// Those of a folder, or the one file, and the StationXML for miniSEED. Of files whose names tell a
/// quantity, it takes the wanted ones, or else those of the first quantity. Throws InputError if
/// there is none.
std::vector<RecordingFile> find_recordings(const Path& path, std::optional<Quantity> wanted);

/// What to do with the recordings.
struct RecordingUse {
  /// Whether the samples of NET.STA are needed. The others' recordings may come without any.
  std::function<bool(const std::string&)> needs;
  std::function<void(Recording)> take;
  /// Text whose times are within a tenth of a step of these is taken to be on them.
  TimeAxis likely_times{};
};

/// Throws InputError, naming the file, for one that cannot be read.
void read_recordings(const std::vector<RecordingFile>& files, const RecordingUse& use);

}  // namespace starsem::io
