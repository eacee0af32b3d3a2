#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "starsem/fields.hpp"

namespace starsem::codelets {

/// Cuts the numbers into stretches of `length`, a power of two, and gives those that have one of
/// the nodes, in ascending order.
inline std::vector<LocalId> stretches_of(View<const LocalId> nodes, unsigned length) {
  std::vector<LocalId> stretches;
  std::array<LocalId, 256> recent{};  // which spares sorting most of the repeats
  recent.fill(-1);
  const int shift = std::countr_zero(length);
  for (const LocalId node : nodes) {
    const LocalId own = node >> shift;
    if (std::exchange(recent[own % recent.size()], own) != own) stretches.push_back(own);
  }
  std::sort(stretches.begin(), stretches.end());
  stretches.erase(std::unique(stretches.begin(), stretches.end()), stretches.end());
  return stretches;
}

}  // namespace starsem::codelets
