#include "miniapp/case/specfem/tables.hpp"
#include "miniapp/io/meshes/mesher_files.hpp"

namespace starsem::io {

/// Where SPECFEM3D has no condition, a solid is free and a fluid has a wall.
toml::table translate_boundaries(const ParFile& given) {
  const bool has_pml = given.is_on("PML_CONDITIONS");
  const bool absorbs = has_pml || given.is_on("STACEY_ABSORBING_CONDITIONS");
  if (has_pml && given.is_on("STACEY_ABSORBING_CONDITIONS"))
    given.refuse("PML_CONDITIONS", "does not go with STACEY_ABSORBING_CONDITIONS; switch one off");
  toml::array absorbing;
  toml::array walls{"unnamed"};
  for (const char* name : {"xmin", "xmax", "ymin", "ymax"})
    (absorbs ? absorbing : walls).push_back(name);
  if (!given.is_on("BOTTOM_FREE_SURFACE")) (absorbs ? absorbing : walls).push_back("zmin");
  if (absorbs &&
      given.is_on(has_pml ? "PML_INSTEAD_OF_FREE_SURFACE" : "STACEY_INSTEAD_OF_FREE_SURFACE"))
    absorbing.push_back("zmax");
  return toml::table{{has_pml ? "pml" : "absorbing", absorbing}, {"walls", walls}};
}

toml::table translate_pml(const ParFile& given, const Path& mesh_folder) {
  toml::table pml;
  if (has_mesher_files(mesh_folder)) {
    const auto [x, y, z] = mesher_pml_thickness(mesh_folder);
    pml.insert("thickness", toml::array{x, y, z});
  }
  if (given.has("f0_FOR_PML")) {
    if (given.number("f0_FOR_PML") <= 0) given.refuse("f0_FOR_PML", "must be above 0");
    pml.insert("frequency", given.number("f0_FOR_PML"));
  }
  return pml;
}

}  // namespace starsem::io
