// Blocks that share fine nodes take each sub-step together. So either each region of fine elements
// should lie within one block, or each block should have its share of every level.
#pragma once

#include "miniapp/waves/domain/levels/census.hpp"

namespace starsem::waves {

/// A mesh that is cut anew, with the limits of all its elements.
struct Recut {
  std::shared_ptr<const mesh::Mesh> mesh;
  std::vector<Notch> limits;  ///< by id

  OfElements<Notch> limits_in(const Domain& domain) const;
};

/// Nothing if the domain's blocks are even enough in those levels, or too small, or if the mesh is
/// too large for each rank to look at. All ranks call it.
std::optional<Recut> balance_levels(const Domain& domain, const OfElements<Notch>& limits,
                                    const OfElements<std::int16_t>& levels);

}  // namespace starsem::waves
