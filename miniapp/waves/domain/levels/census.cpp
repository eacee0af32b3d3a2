#include "miniapp/waves/domain/levels/census.hpp"

#include <ranges>

#include "miniapp/case/time.hpp"

namespace starsem::waves {
namespace {

/// In sub-steps of a straight element: what it costs the nodes of any to enter and leave the fine
/// levels in each step.
constexpr double cost_of_entry = 1.2;
/// What a sub-step costs with no element: a CPU's batch, and a share of the step. A mesh is run on
/// a machine that it fills, and the larger that is, the more a launch or an exchange is worth.
constexpr double cost_of_substep = 80;
constexpr double share_of_substep = 0.01;

int plainest_cost(Matter matter) {
  return rheology_of(Medium{1, 1, matter == Matter::solid ? 1.0 : 0.0}).cost;
}

}  // namespace

int substep_cost(const Group& group) {
  return plainest_cost(group.matter()) + (group.is_curved ? cost_of_curve : 0);
}

int step_cost(const Group& group) {
  return group.rheology->cost + (group.is_curved ? cost_of_curve : 0) +
         (group.is_in_pml() ? cost_of_pml[group.matter()] : 0);
}

Census::Census(const Domain& domain, const OfElements<Notch>& limits, std::int64_t stride) {
  const runtime::World& world = domain.engine.world();
  std::vector<std::int64_t> least{unmeasured, unmeasured};
  for (const Group& group : domain.groups) {
    std::int64_t& own = least[group.is_in_pml() ? 1 : 0];
    own = std::min<std::int64_t>(
        own, std::ranges::min(std::span(limits[group.block]).subspan(group.first, group.size)));
  }
  least = world.min(least);
  least_ = static_cast<Notch>(least[0]);
  least_in_pml_ = static_cast<Notch>(least[1]);

  // Both costs for each limit, and last that of a step.
  std::vector<double> sums(2 * (largest_spread + 1) + 1);
  for (const Group& group : domain.groups) {
    const auto weight = static_cast<double>(group.is_in_pml() ? 0 : stride);
    const FineCosts own{weight * substep_cost(group), weight * plainest_cost(group.matter())};
    for (const Notch limit : std::span(limits[group.block]).subspan(group.first, group.size)) {
      if (limit == unmeasured) continue;
      const std::int64_t i = std::clamp<std::int64_t>(limit - least[0], 0, largest_spread);
      sums[2 * i] += own.substep;
      sums[2 * i + 1] += own.straight_substep;
    }
    sums.back() += static_cast<double>(group.size) * step_cost(group);
  }
  sums = world.sum(sums);
  step_cost_ = sums.back();
  for (int i = 0; i <= largest_spread; ++i) {
    if (sums[2 * i] > 0)
      fine_costs_[static_cast<Notch>(least[0] + i)] = {sums[2 * i], sums[2 * i + 1]};
  }
}

double Census::reach_in_pml(const Grading& grading) const {
  return grading.reach(least_in_pml_, 0) / std::sqrt(1 + Pml::largest_loss);
}

double Census::cost(double dt, const Grading& grading) const {
  if (dt > reach_in_pml(grading)) return HUGE_VAL;
  double sum = 0;
  int depth = 0;
  for (const auto& [limit, costs] : fine_costs_) {
    const int level = grading.level_for(limit, dt);
    if (level == 0) break;
    depth = std::max(depth, level);
    sum += cost_of_entry * costs.straight_substep + ((1 << level) - 1) * costs.substep;
  }
  if (depth > finest_level) return HUGE_VAL;
  const double idle = std::max(cost_of_substep / step_cost_, share_of_substep);
  return 1 + sum / step_cost_ + idle * ((1 << depth) - 1);
}

double Census::best_step(double longest, const Grading& grading) const {
  constexpr double least_gain = 1.03;
  longest = std::min(longest, reach_in_pml(grading));
  std::map<double, double> pace{{io::in_three_digits(longest), 0}};
  for (const auto& [limit, costs] : fine_costs_) {
    for (int level = 0; level <= finest_level; ++level)
      pace[io::in_three_digits(std::min(longest, grading.reach(limit, level)))] = 0;
  }
  for (auto& [dt, own] : pace) own = dt / cost(dt, grading);
  const double best = std::ranges::max(pace | std::views::values);
  return std::ranges::find_if(pace,
                              [&](const auto& own) { return own.second * least_gain >= best; })
      ->first;
}

}  // namespace starsem::waves
