// Meshes that other programs write. docs/meshes.md says what is read of them.
#pragma once

#include "mesh/generators/listing.hpp"
#include "miniapp/io/files/files.hpp"

namespace starsem::io {

/// MSH 2.2 or 4.1, as text or binary. A physical group goes by its name, or else by its number.
mesh::Listing read_gmsh(const Path& file);

/// SPECFEM3D's text files. Regions go by the number of their material, and the surfaces are named
/// as the faces of a box.
mesh::Listing read_specfem_mesh(const Path& folder);

}  // namespace starsem::io
