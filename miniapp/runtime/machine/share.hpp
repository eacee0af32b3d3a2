// How the ranks of one node divide its cores, GPUs and memory.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "miniapp/runtime/comm/world.hpp"

namespace starsem::runtime {

struct Share {
  std::vector<int> items;  ///< positions in the list of what the rank can see
  int users = 1;           ///< ranks that use each of them
};

/// The ranks that see the same `count` items split them evenly, or take turns if they outnumber
/// them. `views` has one description per rank of the node.
Share share_out(const std::vector<std::string>& views, int rank_on_node, int count);

/// Confines this thread, and those it starts, to the rank's share of the launcher's cores.
Share claim_cores(const World& world);

/// Bytes that this node can still give, within the limit of the job's control group.
std::size_t free_host_memory();

std::size_t peak_host_memory();

std::string processor_name();

}  // namespace starsem::runtime
