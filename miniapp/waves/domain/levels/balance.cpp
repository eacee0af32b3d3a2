#include "miniapp/waves/domain/levels/balance.hpp"

#include <numeric>

#include "mesh/partition/recut_mesh.hpp"

namespace starsem::waves {
namespace {

constexpr mesh::GlobalId most_recut = 8'000'000;
/// A block's share of a level should cost so much, or the level is weighed with the one above it.
constexpr double least_share = 40;

struct Entry {
  std::int32_t id;
  Notch limit;
  std::uint8_t level, step_cost, substep_cost;
};

/// In the units of Rheology::cost: what a sub-step loses once all the blocks exchange halos in it.
/// The blocks of a deterministic run must not depend on its workers.
double cost_of_exchange(const runtime::Engine& engine) {
  return engine.uses(Device::gpu) && !engine.selection.is_deterministic() ? 500'000 : 100;
}

/// Compares a step's time as the slowest block of each sub-step sets it with that of even blocks.
bool would_gain(const Domain& domain, const OfElements<std::int16_t>& levels) {
  std::vector<std::array<double, finest_level + 1>> of_block(domain.blocks.size());
  for (const Group& group : domain.groups) {
    of_block[group.block][0] += static_cast<double>(group.size) * step_cost(group);
    for (const int own : std::span(levels[group.block]).subspan(group.first, group.size)) {
      for (int level = own; level > 0; --level)
        of_block[group.block][level] += substep_cost(group) << (level - 1);
    }
  }
  double slowest = 0;
  double total = 0;
  int rounds = 1;
  for (std::size_t level = 0; level <= finest_level; ++level) {
    double most = 0;
    for (const auto& own : of_block) {
      most = std::max(most, own[level]);
      total += own[level];
    }
    most = domain.engine.world().max(most);
    slowest += most;
    if (most > 0) rounds = 1 << level;
  }
  constexpr double least_gain = 1.1;
  const double even = domain.engine.world().sum(total) / domain.dealing.blocks;
  return slowest > least_gain * even + rounds * cost_of_exchange(domain.engine);
}

/// Of the whole mesh, by id.
std::vector<Entry> all_entries(const Domain& domain, const OfElements<Notch>& limits,
                               const OfElements<std::int16_t>& levels) {
  std::vector<Entry> own;
  for (const Group& group : domain.groups) {
    for (std::size_t e = group.first; e < group.first + group.size; ++e) {
      own.push_back({static_cast<std::int32_t>(domain.blocks[group.block].elements[e].id),
                     limits[group.block][e], static_cast<std::uint8_t>(levels[group.block][e]),
                     static_cast<std::uint8_t>(step_cost(group)),
                     static_cast<std::uint8_t>(substep_cost(group))});
    }
  }
  const View<const char> bytes = view_of(own).as<const char>();
  std::vector<Entry> all(domain.region.mesh->element_count());
  for (const std::string& text : domain.engine.world().gather({bytes.begin(), bytes.end()})) {
    for (std::size_t first = 0; first < text.size(); first += sizeof(Entry)) {
      Entry entry{};
      std::memcpy(&entry, &text[first], sizeof entry);
      all[entry.id] = entry;
    }
  }
  return all;
}

}  // namespace

OfElements<Notch> Recut::limits_in(const Domain& domain) const {
  OfElements<Notch> own;
  for (const mesh::Block& block : domain.blocks) {
    std::ranges::transform(block.elements, std::back_inserter(own.emplace_back()),
                           [&](const mesh::Element& element) { return limits[element.id]; });
  }
  return own;
}

std::optional<Recut> balance_levels(const Domain& domain, const OfElements<Notch>& limits,
                                    const OfElements<std::int16_t>& levels) {
  const int blocks = domain.dealing.blocks;
  const mesh::GlobalId elements = domain.region.mesh->element_count();
  if (blocks == 1 || elements < 64 * mesh::GlobalId{blocks} || elements > most_recut ||
      !would_gain(domain, levels))
    return std::nullopt;

  const std::vector<Entry> all = all_entries(domain, limits, levels);
  std::array<double, finest_level + 1> of_level{};
  for (const Entry& entry : all) of_level[entry.level] += entry.substep_cost;
  // The step's own forces are the first kind of work, and each level that is large enough another.
  std::array<int, finest_level + 1> kind_of{};
  for (std::size_t level = 1; level < kind_of.size(); ++level)
    kind_of[level] = kind_of[level - 1] + (of_level[level] >= least_share * blocks ? 1 : 0);
  const std::size_t kinds = kind_of.back() + 1;
  std::vector<int> costs(kinds * all.size());
  Recut recut;
  for (const Entry& entry : all) {
    costs[kinds * entry.id] = entry.step_cost;
    costs[kinds * entry.id + kind_of[entry.level]] += entry.substep_cost * ((1 << entry.level) - 1);
    recut.limits.push_back(entry.limit);
  }
  domain.engine.world().together(
      [&] { recut.mesh = std::make_shared<mesh::RecutMesh>(domain.region.mesh, costs, blocks); });
  return recut;
}

}  // namespace starsem::waves
