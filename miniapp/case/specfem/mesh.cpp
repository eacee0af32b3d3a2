#include "miniapp/case/specfem/tables.hpp"
#include "miniapp/io/meshes/mesher_files.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// Of simultaneous runs, the first may have the mesh and the model of all.
Path mesh_folder(const Path& folder, const Path& first_run) {
  for (const Path& run : {first_run, Path()}) {
    if (const auto found = mesh_folder_in(folder / run)) return run / *found;
  }
  throw InputError(folder.string() +
                   ": has no mesh; give it MESH/mesh_file or MESH-default/mesh_file, or the "
                   "internal mesher's DATA/meshfem3D_files/Mesh_Par_file");
}

}  // namespace

std::optional<Path> mesh_folder_in(const Path& folder) {
  for (const char* name : {"MESH", "MESH-default"}) {
    if (std::filesystem::exists(folder / name / "mesh_file")) return name;
  }
  for (const char* name : {"DATA/meshfem3D_files", "meshfem3D_files"}) {
    if (has_mesher_files(folder / name)) return name;
  }
  return std::nullopt;
}

Path tomography_folder(const ParFile& given) {
  return given.text("TOMOGRAPHY_PATH", "DATA/tomo_files");
}

toml::table translate_mesh(const ParFile& given, const Path& folder) {
  const Path first_run = runs_of(given)[0];
  const Path path = mesh_folder(folder, first_run);
  if (given.number("NGNOD", "27") != 27 && !has_mesher_files(folder / path)) {
    const Path file = folder / path / "mesh_file";
    TextFile cells(file, head_of(file), ",");
    if (cells.next() && cells.next() && cells.words().size() == 28) {
      given.refuse("NGNOD",
                   "the elements of mesh_file have 27 nodes, of which SPECFEM3D would take only "
                   "the corners; set it to 27");
    }
  }
  Path tomography = tomography_folder(given);
  if (std::error_code unreadable;
      std::filesystem::exists(folder / first_run / tomography, unreadable))
    tomography = first_run / tomography;
  toml::table mesh{
      {"type", "specfem"}, {"path", path.string()}, {"tomography", tomography.string()}};
  if (!given.is_on("SUPPRESS_UTM_PROJECTION"))
    mesh.insert("utm_zone", given.number("UTM_PROJECTION_ZONE"));
  return mesh;
}

}  // namespace starsem::io
