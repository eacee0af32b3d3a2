// The inverse of the node numbers of elements, for sums in a fixed order.
#pragma once

#include "starsem/fields.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// A node that the run touches, and where its points start in the list of points.
struct alignas(8) NodePoints {
  LocalId node, first;
};

/// The data are the NodePoints, with one more to end them, and then the list of points.
/// The one note is the number of nodes.
Prepared list_points_by_node(View<const LocalId> node_of_point);

}  // namespace starsem::codelets
