#pragma once

#include <algorithm>
#include <array>
#include <cctype>

#include "miniapp/io/files/files.hpp"

namespace starsem::io {

/// The XDMF file that goes with one of HDF5.
inline Path index_of(Path file) { return file.replace_extension(".xdmf"); }

/// Of the files of displacement, velocity, acceleration, pressure and strain.
inline constexpr std::array<std::string_view, 5> trace_extensions{".semd", ".semv", ".sema",
                                                                  ".semp", ".seme"};

/// A shot's name becomes that of a folder among the seismograms.
inline bool is_shot_name(std::string_view name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  return !name.empty() && name.size() <= 64 && name[0] != '.' && !name.ends_with(".h5") &&
         std::ranges::all_of(name, is_plain);
}

/// Where each result of a run lies. Some take the name of one of its shots, if it has several.
struct OutputFolder {
  Path root;

  Path seismograms(const std::string& shot = "") const {
    return shot.empty() ? root / "seismograms" : root / "seismograms" / shot;
  }
  Path resolved_case() const { return root / "resolved.toml"; }
  Path kernels() const { return root / "kernels.h5"; }
  Path source_kernels() const { return root / "source_kernels.txt"; }
  Path noise() const { return root / "noise.h5"; }
  Path volume() const { return root / "volume.h5"; }
  Path surface() const { return root / "surface.h5"; }
  Path fields() const { return root / "fields.h5"; }
  Path asdf(const std::string& shot = "") const { return seismograms(shot) += ".h5"; }
  Path inventory(const std::string& shot = "") const {
    return (shot.empty() ? root : seismograms(shot)) / "stations.xml";
  }
  Path timeline() const { return root / "trace.json"; }
  Path task_graph() const { return root / "step.dot"; }
  Path suite() const { return root / "suite.json"; }
  Path summary() const { return root / "summary.json"; }

  Path checkpoint() const { return root / "checkpoint.h5"; }
  /// Holds the lock, the list of results, and new ones until they are whole.
  Path bookkeeping() const { return root / ".starsem"; }
  Path result_list() const { return bookkeeping() / "results"; }
  /// The seismograms that go with the checkpoint of a run of many shots.
  Path finished_shots() const { return bookkeeping() / "shots"; }
  /// Where the new results are written.
  OutputFolder staging() const { return {bookkeeping() / "new"}; }
};

}  // namespace starsem::io
