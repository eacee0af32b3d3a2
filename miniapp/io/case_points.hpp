// The positions of sources and receivers, which may be given by their depth.
#pragma once

#include "miniapp/io/case_sections.hpp"
#include "miniapp/readers/survey_files.hpp"

namespace starsem::io {

/// Collects points, so that the surface above them is found in one pass over the mesh.
class PointList {
 public:
  /// From `position`, with `depth` in place of its z.
  void add(const Section& section);
  /// From a line of a file that the section names. A depth there is in units of `metres`.
  void add(const Section& section, const Whereabouts& where, double metres, int utm_zone);

  /// A point beside the mesh takes its depth from the mesh's top, and is found outside later.
  std::vector<mesh::Point> resolve(const mesh::Mesh& mesh) const;

 private:
  std::vector<mesh::Point> points_;
  std::vector<std::size_t> buried_;  ///< those whose z is a depth
};

}  // namespace starsem::io
