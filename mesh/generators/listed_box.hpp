#pragma once

#include "mesh/generators/box.hpp"
#include "mesh/generators/listing.hpp"

namespace starsem::mesh {

enum class ListingStyle : std::uint8_t {
  curved,   ///< elements of 27 nodes, which all bulge, in the box's order
  shuffled  ///< elements of 8 nodes in no order, each turned one of the 24 ways
};

/// A box as another program's file might list it. Its boundaries have the box's numbers.
Listing list_box(const Box& box, const BoxMesh::Warp& warp, ListingStyle style);

}  // namespace starsem::mesh
