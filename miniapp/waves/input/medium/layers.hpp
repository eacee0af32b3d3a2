// The layers of a box's elements, and their sizes.
#pragma once

#include "miniapp/waves/input/sections.hpp"

namespace starsem::io {

/// The z at which a box needs faces: its interfaces and levels, and where its materials change.
std::vector<double> read_levels(const Section& root, const Section& mesh);

/// Gives the box those faces, and follows `layers` and `coarsen_below`. Returns the planes below
/// which it coarsens.
std::vector<mesh::GlobalId> read_layers(const Section& root, const Section& mesh, mesh::Box& box);

/// Sets Reading::relief, for a box that has its layers.
void read_relief(const Section& mesh, Reading& input);

/// Replaces the key `frequency` by the `elements`, `layers` and `coarsen_below` that resolve it.
void size_for_frequency(const Section& root, const Section& mesh, const Reading& input);

/// The z of `coarsen_below`, from the highest down.
std::vector<double> read_coarsenings(const Section& mesh, const mesh::Box& box);

}  // namespace starsem::io
