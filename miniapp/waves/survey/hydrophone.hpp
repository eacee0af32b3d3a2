// A receiver on the interface of a fluid and a solid lies in the solid's element, and has its
// motion. Its pressure is the fluid's, whose nodes on the interface are in the same block.
#pragma once

#include "miniapp/waves/survey/survey.hpp"

namespace starsem::waves {

/// p = −Σ weight χ̈ + lift·u
struct Hydrophone {
  std::vector<LocalId> nodes;   ///< of the fluid
  std::vector<double> weights;  ///< c φ
  Point lift;                   ///< −ρ g r̂: under gravity, the pressure falls as the floor rises
};

/// For each of this rank's receivers, if it is on an interface.
std::vector<std::optional<Hydrophone>> find_hydrophones(const Survey& survey);

}  // namespace starsem::waves
