// Files hold elements in the order of the mesh, whatever the blocks.
#pragma once

#include <algorithm>

#include "mesh/blocks/block.hpp"

namespace starsem::io {

struct ElementSlot {
  mesh::GlobalId id;  ///< its place in the file
  std::size_t block, element;
  int face = -1;  ///< if the file holds only that
};

inline std::vector<ElementSlot> element_slots(const std::vector<mesh::Block>& blocks) {
  std::vector<ElementSlot> slots;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    for (std::size_t e = 0; e < blocks[b].elements.size(); ++e)
      slots.push_back({blocks[b].elements[e].id, b, e});
  }
  return slots;
}

/// Calls visit(first, end) for runs of slots with consecutive ids, of a bounded length. The ids
/// must ascend.
template <class Visit>
void for_each_run(const std::vector<ElementSlot>& slots, const Visit& visit) {
  constexpr std::size_t longest = 2048;
  for (std::size_t first = 0, end = 1; first < slots.size(); first = end++) {
    while (end < std::min(slots.size(), first + longest) && slots[end].id == slots[end - 1].id + 1)
      ++end;
    visit(first, end);
  }
}

}  // namespace starsem::io
