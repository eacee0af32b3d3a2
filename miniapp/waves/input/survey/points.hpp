// The positions of sources and receivers, which may be given by their depth.
#pragma once

#include "miniapp/io/tables/survey_files.hpp"
#include "miniapp/waves/input/sections.hpp"

namespace starsem::io {

struct Spot {
  mesh::Point position;
  mesh::Axes axes = mesh::axes_of_space;  ///< east, north and up
};

/// The source's force and moment were east, north and up.
void move_to(waves::Source& source, const Spot& spot);

/// Collects points, so that the surface above them is found in one pass over the mesh.
class PointList {
 public:
  explicit PointList(const Reading& input) : input_(input) {}

  /// The keys that give a point, and some others.
  Words keys_with(Words others) const;

  /// From `position`, with `depth` in place of its z; or on a globe, from degrees and a depth.
  void add(const Section& section);
  /// From a line of a file that the section names. A depth there is in units of `metres`.
  void add(const Section& section, const Whereabouts& where, double metres);

  /// A point beside the mesh takes its depth from the mesh's top, and is found outside later.
  std::vector<Spot> resolve() const;

 private:
  /// Its `vertical` is a depth in metres.
  void add_on_globe(const Whereabouts& where);

  const Reading& input_;
  std::vector<Spot> spots_;
  std::vector<std::size_t> buried_;  ///< those whose z is a depth
};

}  // namespace starsem::io
