// Meshes that other programs write. docs/meshes.md says what is read of them.
#pragma once

#include "mesh/generators/listed_mesh.hpp"
#include "miniapp/io/parallel/converted_file.hpp"

namespace starsem::io {

/// The regions of the elements that SPECFEM3D's absorbing_cpml_file stretches along x, y and z.
inline constexpr std::array<std::string_view, 3> pml_regions{"PML x", "PML y", "PML z"};

/// MSH 2.2 or 4.1, as text or binary. A physical group goes by its name, or else by its number.
mesh::Listing read_gmsh(const Path& file);

/// SPECFEM3D's text files. Regions go by the number of their material, and the surfaces are named
/// as the faces of a box.
mesh::Listing read_specfem_mesh(const Path& folder);

/// The z of the mesh's surface over each corner of an element.
using CornerHeights = std::function<std::array<double, 8>(mesh::GlobalId)>;

/// A mesh, and what only the whole of it can tell.
struct MeshFile {
  std::shared_ptr<mesh::ReadMesh> mesh;
  /// Says where its parts meet but are not joined; empty if they are.
  std::function<std::string()> find_crack;
  std::function<CornerHeights()> find_heights;
  /// Frees what can be read again.
  std::function<void()> forget = [] {};
};

/// From the source's own files, or from what convert_mesh() made of them.
MeshFile open_mesh(const Path& path, SourceKind source);

MeshFile with_whole(const std::shared_ptr<mesh::ListedMesh>& mesh);
MeshFile open_converted_mesh(const Path& path, SourceKind source);
std::shared_ptr<mesh::ListedMesh> read_whole_mesh(const Path& path, SourceKind source);

/// Returns the number of elements.
mesh::GlobalId convert_mesh(const Path& from, SourceKind source, const Path& to);

}  // namespace starsem::io
