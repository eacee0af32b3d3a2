#include "miniapp/waves/domain/levels/balance.hpp"

#include "mesh/partition/graph_partition.hpp"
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

/// What a step takes, in the same units.
struct Times {
  double even;       ///< with the same work in all blocks, and no exchange in the sub-steps
  double slowest;    ///< as the slowest block of each sub-step sets it, with no exchange either
  double exchanges;  ///< in the levels that several blocks now have
  double all_exchanges;
};

Times times_of(const Domain& domain, const OfElements<std::int16_t>& levels) {
  std::vector<std::array<double, finest_level + 1>> of_block(domain.blocks.size());
  for (const Group& group : domain.groups) {
    of_block[group.block][0] += static_cast<double>(group.size) * step_cost(group);
    for (const int own : std::span(levels[group.block]).subspan(group.first, group.size)) {
      for (int level = own; level > 0; --level)
        of_block[group.block][level] += substep_cost(group) << (level - 1);
    }
  }
  Times times{};
  for (std::size_t level = 0; level <= finest_level; ++level) {
    double most = 0;
    double total = 0;
    for (const auto& own : of_block) {
      most = std::max(most, own[level]);
      total += own[level];
    }
    most = domain.engine.world().max(most);
    total = domain.engine.world().sum(total);
    times.even += total / domain.dealing.blocks;
    times.slowest += most;
    const double exchanges = (1 << level) * cost_of_exchange(domain.engine);
    if (most > 0) times.all_exchanges = exchanges;
    if (level > 0 && total > most) times.exchanges = exchanges;
  }
  return times;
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

int cost_of_substeps(const Entry& entry) { return entry.substep_cost * ((1 << entry.level) - 1); }

using BlockOfElement = std::vector<std::int32_t>;

/// Blocks of which none shares a fine node, unless one would take more than `longest`, or far
/// more than its share of the memory.
std::optional<BlockOfElement> keep_regions_whole(const mesh::Adjacency& adjacency,
                                                 const std::vector<Entry>& all, int blocks,
                                                 double longest) {
  std::vector<bool> is_fine;
  std::vector<int> costs;
  for (const Entry& entry : all) {
    is_fine.push_back(entry.level > 0);
    costs.push_back(entry.step_cost + cost_of_substeps(entry));
  }
  const double most_elements = 1.25 * static_cast<double>(all.size()) / blocks + 100'000;
  const auto fits = [&](const std::vector<std::int32_t>& part_of) {
    std::vector<double> times(std::ranges::max(part_of) + 1);
    std::vector<double> sizes(times.size());
    for (std::size_t e = 0; e < costs.size(); ++e) {
      times[part_of[e]] += costs[e];
      ++sizes[part_of[e]];
    }
    return std::ssize(times) >= blocks && std::ranges::max(times) < longest &&
           std::ranges::max(sizes) <= most_elements;
  };
  const std::vector<std::int32_t> cluster_of = adjacency.clusters_around(is_fine);
  if (!fits(cluster_of)) return std::nullopt;
  BlockOfElement block_of = mesh::partition_clusters(adjacency.across, costs, cluster_of, blocks);
  return fits(block_of) ? std::optional(std::move(block_of)) : std::nullopt;
}

/// The step's own forces are the first kind of work, and each level that is large enough another.
BlockOfElement share_each_level(const mesh::Adjacency& adjacency, const std::vector<Entry>& all,
                                int blocks) {
  std::array<double, finest_level + 1> of_level{};
  for (const Entry& entry : all) of_level[entry.level] += entry.substep_cost;
  std::array<int, finest_level + 1> kind_of{};
  for (std::size_t level = 1; level < kind_of.size(); ++level)
    kind_of[level] = kind_of[level - 1] + (of_level[level] >= least_share * blocks ? 1 : 0);
  const std::size_t kinds = kind_of.back() + 1;
  std::vector<int> costs(kinds * all.size());
  for (const Entry& entry : all) {
    costs[kinds * entry.id] = entry.step_cost;
    costs[kinds * entry.id + kind_of[entry.level]] += cost_of_substeps(entry);
  }
  return mesh::partition_graph(adjacency.across, costs, blocks);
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
  if (blocks == 1 || elements < 64 * mesh::GlobalId{blocks} || elements > most_recut)
    return std::nullopt;
  constexpr double least_gain = 1.1;
  const Times times = times_of(domain, levels);
  const bool sharing_pays = times.slowest > least_gain * times.even + times.all_exchanges;
  const double to_beat = sharing_pays ? times.even + times.all_exchanges
                                      : (times.slowest + times.exchanges) / least_gain;
  if (to_beat <= times.even) return std::nullopt;

  const std::vector<Entry> all = all_entries(domain, limits, levels);
  std::optional<Recut> recut;
  domain.engine.world().together([&] {
    const mesh::Adjacency adjacency(*domain.region.mesh);
    std::optional<BlockOfElement> block_of = keep_regions_whole(adjacency, all, blocks, to_beat);
    if (!block_of && sharing_pays) block_of = share_each_level(adjacency, all, blocks);
    if (!block_of) return;
    recut = {std::make_shared<mesh::RecutMesh>(domain.region.mesh, adjacency, std::move(*block_of)),
             {}};
    std::ranges::transform(all, std::back_inserter(recut->limits), &Entry::limit);
  });
  return recut;
}

}  // namespace starsem::waves
