// What one material is.
#pragma once

#include "miniapp/waves/input/sections.hpp"

namespace starsem::io {

/// One entry of [[material]], but for where it applies.
struct Material {
  waves::Model model;
  std::vector<double> losses;
  /// If there is one, it throws InputError unless the material can serve the elements. All the
  /// readers call it, each with its own.
  std::function<void(std::span<const mesh::Element>, Reading&)> require_fit{};
};

/// The z of the mesh's surface over a point of an element.
using Surface = std::function<double(const mesh::Element&, const mesh::Point&)>;
Surface surface_of(const Reading& input);

Material read_material(const Section& section, Reading& input);
/// Of one that has the key `grid`.
Material read_grid(const Section& section, Reading& input);
/// Returns the number of points.
std::size_t convert_grid(const Path& from, const Path& to);
/// Its `z_range`, by default endless.
std::array<double, 2> read_z_range(const Section& section);
/// The entries of [[material]].
std::vector<Section> material_sections(const Section& root);

}  // namespace starsem::io
