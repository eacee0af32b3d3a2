#include "mesh/partition/recut_mesh.hpp"

#include "mesh/host/parallel.hpp"
#include "mesh/partition/graph_partition.hpp"

namespace starsem::mesh {
namespace {

/// Calls visit(places) for each entity of one sort. A place is an element's id times the number of
/// those in an element, plus which of them it is there.
template <std::size_t Count, class Visit>
void for_each_entity(const Mesh& mesh, const std::array<int, Count>& sort, const Visit& visit) {
  std::vector<std::pair<GlobalId, GlobalId>> all(Count * mesh.element_count());
  for_each_in_parallel(mesh.element_count(), [&](std::size_t e) {
    const Topology topology = mesh.topology(static_cast<GlobalId>(e));
    for (std::size_t i = 0; i < Count; ++i)
      all[Count * e + i] = {topology.entities[sort[i]], Count * e + i};
  });
  std::ranges::sort(all);
  std::vector<GlobalId> places;
  for (std::size_t i = 0; i < all.size(); ++i) {
    places.push_back(all[i].second);
    if (i + 1 < all.size() && all[i + 1].first == all[i].first) continue;
    visit(places);
    places.clear();
  }
}

}  // namespace

RecutMesh::RecutMesh(std::shared_ptr<const Mesh> mesh, const std::vector<int>& costs, int blocks)
    : mesh_(std::move(mesh)), ghosts_(blocks) {
  std::vector<std::array<std::int32_t, 6>> across(element_count(), {-1, -1, -1, -1, -1, -1});
  for_each_entity(*mesh_, std::array{12, 14, 10, 16, 4, 22}, [&](std::span<const GlobalId> faces) {
    if (faces.front() / 6 == faces.back() / 6) return;
    across[faces[0] / 6][faces[0] % 6] = static_cast<std::int32_t>(faces[1] / 6);
    across[faces[1] / 6][faces[1] % 6] = static_cast<std::int32_t>(faces[0] / 6);
  });
  block_of_ = partition_graph(across, costs, blocks);

  constexpr std::array vertices{0, 2, 6, 8, 18, 20, 24, 26};
  for_each_entity(*mesh_, vertices, [&](std::span<const GlobalId> corners) {
    for (const GlobalId own : corners) {
      for (const GlobalId other : corners) {
        if (block_of_[own / 8] != block_of_[other / 8])
          ghosts_[block_of_[own / 8]].push_back(static_cast<std::int32_t>(other / 8));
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
