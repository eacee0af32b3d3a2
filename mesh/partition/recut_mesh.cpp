#include "mesh/partition/recut_mesh.hpp"

#include <algorithm>

namespace starsem::mesh {

RecutMesh::RecutMesh(std::shared_ptr<const Mesh> mesh, const Adjacency& adjacency,
                     std::vector<std::int32_t> block_of)
    : mesh_(std::move(mesh)),
      block_of_(std::move(block_of)),
      ghosts_(std::ranges::max(block_of_) + 1) {
  adjacency.for_each_vertex([&](std::span<const std::int32_t> elements) {
    for (const std::int32_t own : elements) {
      for (const std::int32_t other : elements) {
        if (block_of_[own] != block_of_[other]) ghosts_[block_of_[own]].push_back(other);
      }
    }
  });
  for (std::vector<std::int32_t>& own : ghosts_) {
    std::ranges::sort(own);
    own = {own.begin(), std::unique(own.begin(), own.end())};
  }
}

std::vector<GlobalId> RecutMesh::elements_of(int block, int /*blocks*/) const {
  std::vector<GlobalId> ids;
  for (GlobalId id = 0; id < element_count(); ++id) {
    if (block_of_[id] == block) ids.push_back(id);
  }
  return ids;
}

std::vector<Ghost> RecutMesh::ghosts_of(int block, int /*blocks*/) const {
  std::vector<Ghost> ghosts;
  ghosts.reserve(ghosts_[block].size());
  for (const std::int32_t id : ghosts_[block]) ghosts.push_back({id, block_of_[id]});
  return ghosts;
}

}  // namespace starsem::mesh
