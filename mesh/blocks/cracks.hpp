// Places where the parts of a mesh meet, but were never joined.
#pragma once

#include <optional>

#include "mesh/generators/listed_mesh.hpp"

namespace starsem::mesh {

struct Crack {
  GlobalId one, other;  ///< elements
  Point position;
};

/// A corner or the centre of an outer face that lies on or in an element of which it is no part.
std::optional<Crack> find_crack(const ListedMesh& mesh);

}  // namespace starsem::mesh
