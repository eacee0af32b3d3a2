#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace starsem::mesh {

/// The block of each element, such that the blocks have about equal costs and few faces between
/// them, and none is empty. Negative neighbours are none. If an element has several costs, each
/// is balanced. Every rank gets the same result.
std::vector<std::int32_t> partition_graph(
    const std::vector<std::array<std::int32_t, 6>>& neighbours, const std::vector<int>& costs,
    int blocks);

}  // namespace starsem::mesh
