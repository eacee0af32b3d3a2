#include "miniapp/waves/input/conversion.hpp"

#include <fmt/format.h>

#include "miniapp/io/meshes/mesher_files.hpp"
#include "miniapp/waves/input/medium/material.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

SourceKind source_of(const Path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return SourceKind::specfem;
  const bool is_gmsh =
      path.extension() == ".msh" || head_of(path).find("$MeshFormat") != std::string::npos;
  return is_gmsh ? SourceKind::gmsh : SourceKind::tomography;
}

}  // namespace

std::string convert(const Path& from, const Path& to) {
  if (is_hdf5(from))
    throw InputError(from.string() + ": is HDF5 already; a case can name it as it is");
  if (has_mesher_files(from))
    throw InputError(from.string() + ": needs no converting; each rank makes only its own share");
  const SourceKind source = source_of(from);
  if (source == SourceKind::tomography)
    return fmt::format("{} has the grid of {} points.\n", to.string(), convert_grid(from, to));
  return fmt::format("{} has the mesh of {} elements.\n", to.string(),
                     convert_mesh(from, source, to));
}

}  // namespace starsem::io
