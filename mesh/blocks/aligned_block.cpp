#include "mesh/blocks/aligned_block.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

namespace starsem::mesh {
namespace {

/// An element as its mesh lists it.
struct Joined {
  std::array<GlobalId, 8> corners;
  /// Across each face, 6 times the block's element there, plus that one's face; or −1.
  std::array<std::int64_t, 6> across;
  std::uint8_t kind;
};

RawVector<Joined> join(const Mesh& mesh, std::span<const GlobalId> ids,
                       const Classifier& classify) {
  struct Face {
    GlobalId entity;
    std::int64_t place;
  };
  RawVector<Face> faces(6 * ids.size());
  RawVector<Joined> all = generated(ids.size(), [&](std::size_t e) {
    const Topology topology = mesh.topology(ids[e]);
    Joined own{{}, {}, classify ? classify(mesh.element(ids[e])) : std::uint8_t{0}};
    for (int c = 0; c < 8; ++c)
      own.corners[c] = topology.entities[2 * (c % 2) + 6 * (c / 2 % 2) + 18 * (c / 4)];
    own.across.fill(-1);
    for (std::size_t place = 6 * e; const int entity : entity_of_face) {
      faces[place] = {topology.entities[entity], static_cast<std::int64_t>(place)};
      ++place;
    }
    return own;
  });
  std::ranges::sort(faces, {}, &Face::entity);
  for (std::size_t i = 1; i < faces.size(); ++i) {
    if (faces[i].entity != faces[i - 1].entity) continue;
    const std::int64_t one = faces[i].place;
    const std::int64_t other = faces[i - 1].place;
    all[one / 6].across[one % 6] = other;
    all[other / 6].across[other % 6] = one;
  }
  return all;
}

struct Turned {
  std::size_t element;
  Turn turn;
};

/// Covers the elements with lines, each as long as the earlier ones let it be, and beside one of
/// those if it can. The first line of each connected part runs along `axis` of its first element.
class Lines {
 public:
  Lines(std::span<const Joined> elements, int axis) : all_(elements), is_taken_(elements.size()) {
    for (std::size_t seed = 0, next = 0; seed < all_.size(); ++seed) {
      if (is_taken_[seed]) continue;
      add_line({seed, Turn(2 * axis + 1, 2 * ((axis + 1) % 3) + 1)}, seed, {});
      for (; next < lines_.size(); ++next) add_lines_beside(lines_[next]);
    }
  }

  /// How often an element does not go on from one of its kind.
  std::size_t breaks() const { return breaks_; }

  /// In walls a few lines thick, as a box has them.
  std::vector<Turned> in_order() && {
    constexpr int thickness = 8;
    int lowest = 0;
    for (const Line& line : lines_) lowest = std::min(lowest, line.start[1]);
    std::ranges::sort(lines_, {}, [&](const Line& line) {
      const auto [i, j, k] = line.start;
      return std::tuple(line.part, (j - lowest) / thickness, k, j, i, line.first);
    });
    std::vector<Turned> order;
    for (const Line& line : lines_)
      std::ranges::copy(std::span(members_).subspan(line.first, line.size),
                        std::back_inserter(order));
    return order;
  }

 private:
  /// In elements along ξ, η and ζ, from the first of the part.
  using Position = std::array<int, 3>;
  struct Line {
    std::size_t part, first, size;
    Position start;
  };

  /// The element across one of the turned faces, turned alike; none if a line has it already.
  std::optional<Turned> free_neighbour(const Turned& from, int face) const {
    const Joined& own = all_[from.element];
    const std::int64_t across = own.across[from.turn.old_face(face)];
    if (across < 0 || is_taken_[across / 6]) return std::nullopt;
    // One corner of the face settles which of four turns it is.
    const int bit = 1 << face / 2;
    const int corner = face % 2 * bit;
    const GlobalId shared = own.corners[from.turn.old_place(corner, 2)];
    for (int number = 0; number < Turn::count; ++number) {
      const Turn turn = turns_[number];
      if (turn.old_face(face ^ 1) == across % 6 &&
          all_[across / 6].corners[turn.old_place(corner ^ bit, 2)] == shared)
        return Turned{static_cast<std::size_t>(across / 6), turn};
    }
    return std::nullopt;
  }

  void add_line(const Turned& through, std::size_t part, Position position) {
    const std::size_t first = members_.size();
    const auto take_all = [&](std::optional<Turned> next, int face) {
      for (; next; next = free_neighbour(*next, face)) {
        is_taken_[next->element] = true;
        members_.push_back(*next);
      }
    };
    take_all(through, 0);
    std::ranges::reverse(std::span(members_).subspan(first));
    position[0] -= static_cast<int>(members_.size() - first - 1);
    take_all(free_neighbour(through, 1), 1);
    lines_.push_back({part, first, members_.size() - first, position});
    for (std::size_t m = first; m < members_.size(); ++m) {
      if (m == first || all_[members_[m].element].kind != all_[members_[m - 1].element].kind)
        ++breaks_;
    }
  }

  /// Takes a copy, because the list grows.
  void add_lines_beside(Line line) {
    for (std::size_t i = 0; i < line.size; ++i) {
      for (int face = 2; face < 6; ++face) {
        const std::optional<Turned> next = free_neighbour(members_[line.first + i], face);
        if (!next) continue;
        Position position = line.start;
        position[0] += static_cast<int>(i);
        position[face / 2] += face % 2 == 1 ? 1 : -1;
        add_line(*next, line.part, position);
      }
    }
  }

  static constexpr std::array<Turn, Turn::count> turns_ = [] {
    std::array<Turn, Turn::count> all;
    for (int number = 0; number < Turn::count; ++number) all[number] = Turn::numbered(number);
    return all;
  }();

  std::span<const Joined> all_;
  std::vector<bool> is_taken_;
  std::vector<Turned> members_;  ///< line after line
  std::vector<Line> lines_;
  std::size_t breaks_ = 0;
};

}  // namespace

AlignedBlock::AlignedBlock(const Mesh& mesh, int block, int blocks, const Classifier& classify)
    : mesh_(mesh), block_(block), ids_(mesh.elements_of(block, blocks)), turns_(ids_.size()) {
  std::ranges::sort(ids_);
  const RawVector<Joined> joined = join(mesh, ids_, classify);
  std::array<std::optional<Lines>, 3> ways;
  for_each_in_parallel(
      ways.size(), [&](std::size_t axis) { ways[axis].emplace(joined, static_cast<int>(axis)); },
      /*least_worth_a_thread=*/1);
  // NOLINTBEGIN(bugprone-unchecked-optional-access)
  Lines& best = **std::ranges::min_element(ways, {}, [](const auto& way) { return way->breaks(); });
  // NOLINTEND(bugprone-unchecked-optional-access)
  for (const auto& [element, turn] : std::move(best).in_order()) {
    order_.push_back(ids_[element]);
    turns_[element] = turn;
  }
}

Turn AlignedBlock::turn_of(GlobalId id) const {
  const auto found = std::ranges::lower_bound(ids_, id);
  return found != ids_.end() && *found == id ? turns_[found - ids_.begin()] : Turn();
}

Topology AlignedBlock::topology(GlobalId id) const {
  const Topology old = mesh_.topology(id);
  const Turn turn = turn_of(id);
  Topology turned{};
  for (int entity = 0; entity < 27; ++entity)
    turned.entities[entity] = old.entities[turn.old_place(entity, 3)];
  for (int corner = 0; corner < 8; ++corner)
    turned.labels[corner] = old.labels[turn.old_place(corner, 2)];
  return turned;
}

}  // namespace starsem::mesh
