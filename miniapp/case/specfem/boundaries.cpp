#include "miniapp/case/specfem/tables.hpp"

namespace starsem::io {

/// Where SPECFEM3D has no condition, a solid is free and a fluid has a wall.
toml::table translate_boundaries(const ParFile& given) {
  const bool absorbs = given.is_on("STACEY_ABSORBING_CONDITIONS");
  toml::array absorbing;
  toml::array walls{"unnamed"};
  for (const char* name : {"xmin", "xmax", "ymin", "ymax"})
    (absorbs ? absorbing : walls).push_back(name);
  if (!given.is_on("BOTTOM_FREE_SURFACE")) (absorbs ? absorbing : walls).push_back("zmin");
  if (absorbs && given.is_on("STACEY_INSTEAD_OF_FREE_SURFACE")) absorbing.push_back("zmax");
  return toml::table{{"absorbing", absorbing}, {"walls", walls}};
}

}  // namespace starsem::io
