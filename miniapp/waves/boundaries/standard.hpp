#pragma once

#include "miniapp/waves/model/boundary.hpp"

namespace starsem::waves {

/// Stacey's condition, which lets waves leave.
Boundary absorbing(std::set<int> faces);
Boundary rigid(std::set<int> faces);
/// The faces behind Region::pml. This also brings that layer's terms.
Boundary pml_back(std::set<int> faces);
/// Water that is not meshed, and weighs on a solid.
Boundary ocean(std::set<int> faces, const std::function<double(const Point&)>& mass_per_area);

}  // namespace starsem::waves
