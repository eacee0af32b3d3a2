// Readers for the parts of a case file, in the order in which they are called.
#pragma once

#include "mesh/generators/layered_mesh.hpp"
#include "miniapp/case/survey.hpp"
#include "miniapp/io/meshes/mesh_files.hpp"
#include "miniapp/io/parallel/readers.hpp"
#include "miniapp/waves/input/case.hpp"

namespace starsem::io {

inline mesh::Point direction_of(const Entry& entry) {
  const mesh::Point unit = (1 / mesh::length(point_of(entry))) * point_of(entry);
  if (!std::isnormal(dot(unit, unit))) entry.refuse("is no direction; give one that is not zero");
  return unit;
}

inline constexpr double water_density = 1020;

/// A case that is being read, and what one part of it tells the later ones.
struct Reading : Case {
  Path folder;                                         ///< where paths start
  std::shared_ptr<mesh::ReadMesh> listed;              ///< if the mesh is not a plain box
  std::shared_ptr<mesh::LayeredMesh> layered;          ///< the same one, if it is generated
  std::function<CornerHeights()> find_heights;         ///< if the mesh is not a box
  mesh::BoxMesh::Warp relief;                          ///< if it is one that is not flat
  std::optional<std::array<Path, 2>> specfem_folders;  ///< of the mesh, and of tomography files
  std::optional<mesh::Box> stated_box;                 ///< if a PML was added to it
  std::vector<std::string> boundary_names;

  Readers readers;
  /// Each frees the pages that were read of one file.
  std::vector<std::function<void()>> forgetters;
  /// Of the parts of files that this rank alone has checked. The ranks' add up.
  std::uint32_t own_digest = 0;

  double likely_step = 0;     ///< see find_likely_step()
  double earliest_start = 0;  ///< that a source needs

  /// Whether the case describes the mesh as one, which may coarsen.
  bool is_box() const { return box.size.x > 0; }

  /// Those that this rank checks, which need not be those of its blocks.
  mesh::IdRange own_elements() const { return readers.share_of(problem.mesh->element_count()); }

  Path path_at(const Section& section, std::string_view key) const {
    return io::path_at(folder, section, key);
  }
};

/// With the tables `boundary` and `ocean`.
void read_mesh(const Section& root, Reading& input);
void read_globe(const Section& root, const Section& mesh, Reading& input);

/// The readers communicate in these two, and throw together.
void read_materials(const Section& root, Reading& input);
/// About the stable step, which is not known until the mesh is built.
double find_likely_step(const Reading& input);

void read_attenuation(const Section& root, Reading& input);
void read_sources(const Entry& list, Reading& input);
/// All the sources of a CMTSOLUTION or a FORCESOLUTION.
void read_listed_sources(const Section& section, Reading& input);
/// Refuses what SPECFEM3D's files cannot mean, once the media, sources and receivers are known.
void check_specfem_case(const Section& root, const Reading& input);
void read_receivers(const Entry& list, Reading& input);
/// With their windows and dates. Those of the case's processing are their defaults.
void read_shots(const Section& root, Reading& input);
void read_noise(const Entry& entry, Reading& input);
/// It takes the place of the sources, which have set the start.
void read_plane_wave(const Entry& entry, Reading& input);
void read_adjoint_field(const Entry& entry, Reading& input);
/// The section's `origin_time`, if it has one.
void read_origin_time(const Section& section, Reading& input);
void read_data(const Entry& entry, Reading& input);
/// X or E, Y or N, or Z; and for data also P, R or T.
int read_component(const Entry& entry, bool is_of_data);
void read_windows(const Entry& list, Reading& input);

}  // namespace starsem::io
