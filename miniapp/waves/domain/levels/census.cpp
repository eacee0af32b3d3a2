#include "miniapp/waves/domain/levels/census.hpp"

#include <ranges>

#include "miniapp/case/time.hpp"

namespace starsem::waves {
namespace {

/// In sub-steps: what it costs an element to enter and leave the fine levels in each step.
constexpr double cost_of_entry = 1.2;
/// What a sub-step costs with no element: a CPU's batch, and a share of the step. A mesh is run on
/// a machine that it fills, and the larger that is, the more a launch or an exchange is worth.
constexpr double cost_of_substep = 80;
constexpr double share_of_substep = 0.01;

}  // namespace

int substep_cost(const Group& group) {
  const Rheology& plainest = rheology_of(Medium{1, 1, group.matter() == Matter::solid ? 1.0 : 0.0});
  return plainest.cost + (group.is_curved ? cost_of_curve : 0);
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

  std::vector<double> sums(largest_spread + 2);  // by the limit, and last the cost of a step
  for (const Group& group : domain.groups) {
    const auto weight = static_cast<double>(group.is_in_pml() ? 0 : stride * substep_cost(group));
    for (const Notch limit : std::span(limits[group.block]).subspan(group.first, group.size)) {
      if (limit != unmeasured)
        sums[std::clamp<std::int64_t>(limit - least[0], 0, largest_spread)] += weight;
    }
    sums.back() += static_cast<double>(group.size) * step_cost(group);
  }
  sums = world.sum(sums);
  step_cost_ = sums.back();
  for (int i = 0; i <= largest_spread; ++i) {
    if (sums[i] > 0) substep_costs_[static_cast<Notch>(least[0] + i)] = sums[i];
  }
}

double Census::reach_in_pml(const Grading& grading) const {
  return grading.reach(least_in_pml_, 0) / std::sqrt(1 + Pml::largest_loss);
}

double Census::cost(double dt, const Grading& grading) const {
  if (dt > reach_in_pml(grading)) return HUGE_VAL;
  double sum = 0;
  int depth = 0;
  for (const auto& [limit, weight] : substep_costs_) {
    const int level = grading.level_for(limit, dt);
    if (level == 0) break;
    depth = std::max(depth, level);
    sum += weight * (cost_of_entry + (1 << level) - 1);
  }
  if (depth > finest_level) return HUGE_VAL;
  const double idle = std::max(cost_of_substep / step_cost_, share_of_substep);
  return 1 + sum / step_cost_ + idle * ((1 << depth) - 1);
}

double Census::best_step(double longest, const Grading& grading) const {
  constexpr double least_gain = 1.03;
  longest = std::min(longest, reach_in_pml(grading));
  std::map<double, double> pace{{io::in_three_digits(longest), 0}};
  for (const auto& [limit, weight] : substep_costs_) {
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
