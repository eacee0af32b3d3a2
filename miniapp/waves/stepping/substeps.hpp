#pragma once

#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

/// The term of a body that has levels. It comes after those of the boundaries.
template <class Real>
void add_substeps(Wavefield<Real>& field);

/// In a step that has a snapshot, a solid's Δv at the nodes of Levels::Part.
inline constexpr const char* fine_change_name = "fine_value";

}  // namespace starsem::waves
