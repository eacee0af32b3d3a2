#include "codelets/elements/node_tables.hpp"

#include <utility>

namespace starsem::codelets {

Prepared list_points_by_node(View<const LocalId> node_of_point) {
  std::vector<LocalId> next;  // each node's count, and then its next free place
  for (const LocalId node : node_of_point) {
    if (static_cast<std::size_t>(node) >= next.size()) next.resize(node + 1);
    ++next[node];
  }
  std::vector<LocalId> data;
  LocalId first = 0;
  for (LocalId node = 0; node < static_cast<LocalId>(next.size()); ++node) {
    if (next[node] > 0) data.insert(data.end(), {node, first});
    first += std::exchange(next[node], first);
  }
  const auto nodes = static_cast<std::int64_t>(data.size() / 2);
  data.insert(data.end(), {0, first});
  const std::size_t list = data.size();
  data.resize(list + node_of_point.size);
  for (LocalId point = 0; point < first; ++point) data[list + next[node_of_point[point]]++] = point;

  const View<std::byte> bytes = view_of(data).as<std::byte>();
  return {{bytes.begin(), bytes.end()}, {nodes}};
}

}  // namespace starsem::codelets
