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

/// The same with one cost, where the elements of a cluster stay together. The clusters are numbered
/// from 0 with no gap, and are no fewer than the blocks.
std::vector<std::int32_t> partition_clusters(
    const std::vector<std::array<std::int32_t, 6>>& neighbours, const std::vector<int>& costs,
    const std::vector<std::int32_t>& cluster_of, int blocks);

}  // namespace starsem::mesh
