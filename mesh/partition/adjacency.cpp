#include "mesh/partition/adjacency.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include "mesh/host/parallel.hpp"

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

Adjacency::Adjacency(const Mesh& mesh) : across(mesh.element_count(), {-1, -1, -1, -1, -1, -1}) {
  for_each_entity(mesh, entity_of_face, [&](std::span<const GlobalId> faces) {
    if (faces.front() / 6 == faces.back() / 6) return;
    across[faces[0] / 6][faces[0] % 6] = static_cast<std::int32_t>(faces[1] / 6);
    across[faces[1] / 6][faces[1] % 6] = static_cast<std::int32_t>(faces[0] / 6);
  });
  constexpr std::array vertices{0, 2, 6, 8, 18, 20, 24, 26};
  for_each_entity(mesh, vertices, [&](std::span<const GlobalId> corners) {
    for (const GlobalId own : corners) at_vertices.push_back(static_cast<std::int32_t>(own / 8));
    first_at_vertex.push_back(at_vertices.size());
  });
}

std::vector<std::int32_t> Adjacency::clusters_around(const std::vector<bool>& is_marked) const {
  boost::disjoint_sets_with_storage<> sets(across.size());
  for_each_vertex([&](std::span<const std::int32_t> elements) {
    if (std::ranges::none_of(elements, [&](std::int32_t e) { return is_marked[e]; })) return;
    for (const std::int32_t e : elements) sets.union_set(e, elements[0]);
  });
  std::vector<std::int32_t> cluster_of(across.size(), -1);
  for (std::int32_t e = 0, count = 0; e < std::ssize(across); ++e) {
    std::int32_t& of_root = cluster_of[sets.find_set(e)];
    if (of_root < 0) of_root = count++;
    cluster_of[e] = of_root;
  }
  return cluster_of;
}

}  // namespace starsem::mesh
