// The table `pml`, in the order in which its parts are read. The sides are those of `boundary.pml`.
#pragma once

#include "miniapp/waves/input/medium/material.hpp"

namespace starsem::io {

/// Enlarges a box and its relief by the layer, unless that has a thickness, and so lies within.
void add_pml_to_box(const Section& root, std::vector<mesh::GlobalId>& coarsenings, Reading& input);
/// Finds where the layer is, once the mesh is known. The readers communicate, and throw together.
void place_pml(const Section& root, Reading& input);
/// The z by which a layer of a box's elements takes its material: that of its centre, or in a PML
/// that was added, that of the nearest layer inside.
double height_of_material(const Reading& input, mesh::GlobalId layer);
/// In a layer that was added, a material keeps the values that it has at the side of the box.
Material continued_into_pml(Material material, const Reading& input);
/// Gives a box's partition the layer's costs, for these costs of the layers of elements.
void weigh_pml(const mesh::Runs& extra_costs, Reading& input);
/// Fits the damping to the media and the sources. The readers communicate, and throw together.
void tune_pml(const Section& root, Reading& input);

}  // namespace starsem::io
