// The files of SPECFEM3D's internal mesher: Mesh_Par_file, and those that it names.
#pragma once

#include "mesh/generators/layered_mesh.hpp"
#include "miniapp/io/tables/par_file.hpp"

namespace starsem::io {

inline Path mesher_settings_in(const Path& folder) { return folder / "Mesh_Par_file"; }

/// A folder that has a text mesh too counts as that.
bool has_mesher_files(const Path& folder);

/// Its regions go by the number of their material.
mesh::LayeredBox read_mesher_files(const Path& folder);

/// The mesher's materials, with their columns as nummaterial_velocity_file has them.
TextFile mesher_materials(const Path& folder);

/// In metres, along x, y and z.
mesh::Point mesher_pml_thickness(const Path& folder);

/// Gives the plan, whose extent along x and y is set, its layers and the warp to their interfaces.
/// Those in degrees are in the UTM zone that utm_zone() returns.
void read_interfaces(const Path& file, const Path& folder, double bottom,
                     const std::function<int()>& utm_zone, mesh::LayeredBox& plan);

}  // namespace starsem::io
