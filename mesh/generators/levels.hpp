// The planes of faces between a box's layers, and the relief that moves them.
#pragma once

#include <map>
#include <optional>

#include "mesh/generators/box.hpp"

namespace starsem::mesh {

/// The z of planes from `bottom` to `top`: the levels, and between those the fewest that leave no
/// layer thicker than thickness(z). A level that is outside, or is next to one before it in the
/// list, is left out.
std::vector<double> planes_through(double bottom, double top, const std::vector<double>& levels,
                                   const std::function<double(double)>& thickness);

/// The number of the box's plane that is nearest to z.
GlobalId nearest_plane(const Box& box, double z);

/// The z of a surface at a point's x and y.
using Elevation = std::function<double(const Point&)>;

inline Elevation flat_at(double z) {
  return [z](const Point& /*x*/) { return z; };
}

/// By its z in the flat box, where each level goes. The bottom and the top are among them.
using Relief = std::map<double, Elevation>;

/// The layers between two levels are stretched evenly.
BoxMesh::Warp warp_of(Relief relief);

/// Each rank looks at every one of them.
inline constexpr GlobalId max_relief_columns = 25'000'000;

/// Where a level is not above the one before it.
struct Crossing {
  Point x;
  Relief::const_iterator level;
};

/// Sets Box::relief, unless two levels cross at a vertex.
std::optional<Crossing> fit_relief(const Relief& relief, Box& box);

}  // namespace starsem::mesh
