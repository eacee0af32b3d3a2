#include "miniapp/case/specfem/tables.hpp"
#include "miniapp/io/meshes/mesher_files.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

std::string mesh_folder(const Path& folder) {
  for (const char* name : {"MESH", "MESH-default"}) {
    if (std::filesystem::exists(folder / name / "mesh_file")) return name;
  }
  for (const char* name : {"DATA/meshfem3D_files", "meshfem3D_files"}) {
    if (has_mesher_files(folder / name)) return name;
  }
  throw InputError(folder.string() +
                   ": has no mesh; give it MESH/mesh_file or MESH-default/mesh_file, or the "
                   "internal mesher's DATA/meshfem3D_files/Mesh_Par_file");
}

}  // namespace

toml::table translate_mesh(const ParFile& given, const Path& folder) {
  const std::string path = mesh_folder(folder);
  if (given.number("NGNOD", "27") != 27 && !has_mesher_files(folder / path)) {
    const Path file = folder / path / "mesh_file";
    TextFile cells(file, head_of(file), ",");
    if (cells.next() && cells.next() && cells.words().size() == 28) {
      given.refuse("NGNOD",
                   "the elements of mesh_file have 27 nodes, of which SPECFEM3D would take only "
                   "the corners; set it to 27");
    }
  }
  toml::table mesh{{"type", "specfem"},
                   {"path", path},
                   {"tomography", given.text("TOMOGRAPHY_PATH", "DATA/tomo_files")}};
  if (!given.is_on("SUPPRESS_UTM_PROJECTION"))
    mesh.insert("utm_zone", given.number("UTM_PROJECTION_ZONE"));
  return mesh;
}

}  // namespace starsem::io
