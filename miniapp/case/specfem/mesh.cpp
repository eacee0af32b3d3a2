#include "miniapp/case/specfem/tables.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

std::string mesh_folder(const Path& folder) {
  for (const char* name : {"MESH", "MESH-default"}) {
    if (std::filesystem::exists(folder / name / "mesh_file")) return name;
  }
  throw InputError(
      folder.string() +
      ": has no MESH/mesh_file or MESH-default/mesh_file. StarSEM does not have the "
      "internal mesher (meshfem3D_files); set SAVE_MESH_AS_CUBIT there, which writes a text mesh");
}

}  // namespace

toml::table translate_mesh(const ParFile& given, const Path& folder) {
  const std::string path = mesh_folder(folder);
  if (given.number("NGNOD", "27") != 27) {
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
