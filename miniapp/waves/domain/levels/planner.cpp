#include "miniapp/waves/domain/levels/planner.hpp"

#include <numbers>
#include <ranges>

#include "miniapp/case/time.hpp"

namespace starsem::waves {
namespace {

constexpr double least_gain = 1.3;

/// The leapfrog puts a wave ahead by (ωΔt)² ωt/24, and a pulse's error is about that at half its
/// highest frequency. A given step need only keep the band below the frequencies, from 0.8/Δt up,
/// at which the finest modes appear to ring.
double longest_step(const StepNeeds& needs, double stability_limit) {
  constexpr double tolerance = 2e-3;
  constexpr double most_turn = 0.6;
  const double omega = std::numbers::pi * needs.highest_frequency;
  const double highest = std::max(needs.highest_frequency, needs.resolved_frequency);
  const double given =
      std::min(stability_limit * (1 << finest_level), most_turn / (2 * std::numbers::pi * highest));
  if (needs.dt) return given;
  return std::min({given, std::sqrt(24 * tolerance / (std::pow(omega, 3) * needs.duration)),
                   needs.longest_for_output});
}

LevelPlan plan_for(double dt, const Grading& grading, const Census& census,
                   double stability_limit) {
  return {grading, dt, dt / io::default_time_step(stability_limit) / census.cost(dt, grading)};
}

/// A step that is given is taken unless global steps would be quicker.
bool pays(const LevelPlan& plan, const StepNeeds& needs) {
  return plan.gain > (needs.dt ? 1 : least_gain * (1 + trial_steps * plan.dt / needs.duration));
}

}  // namespace

/// The sub-steps leave out the Coriolis force, so a mode above the band may grow as e^(Ωt).
template <class Real>
std::optional<OfElements<Notch>> measure_elements(const Domain& domain, const StepNeeds& needs,
                                                  double stability_limit) {
  constexpr std::int64_t sample = 256;
  const double longest = longest_step(needs, stability_limit);
  const bool may_pay = needs.dt ? stability_limit < *needs.dt && *needs.dt <= longest
                                : longest > least_gain * io::default_time_step(stability_limit);
  if (!may_pay || domain.region.scheme != Scheme::newmark || domain.engine.runtime.rehearsal() ||
      std::abs(domain.region.rotation) * needs.duration > 1)
    return std::nullopt;
  if (const std::int64_t stride = domain.region.mesh->element_count() / sample; stride > 1) {
    // The share allows for what neighbours may add, and for the luck of the draw.
    const Census some(domain, element_limits<Real>(domain, stride), stride);
    const Grading hopeful{.share = 1.4};
    const double dt = needs.dt ? *needs.dt : some.best_step(longest, hopeful);
    if (!pays(plan_for(dt, hopeful, some, stability_limit), needs)) return std::nullopt;
  }
  return element_limits<Real>(domain);
}

LevelPlanner::LevelPlanner(const Domain& domain, const OfElements<Notch>& limits,
                           double stability_limit)
    : stability_limit_(stability_limit), has_both_matters_(domain.has_both_matters()) {
  const auto add_way = [&](bool has_buffers, int raise, const OfElements<Notch>& bare) {
    const OfElements<Notch> own = has_buffers ? with_buffers(domain, bare) : bare;
    ways_.insert({{has_buffers, raise}, {own, Census(domain, own)}});
  };
  add_way(false, 0, limits);
  add_way(true, 0, limits);
  // The whole mesh's limit tells how much its neighbours help the stiffest element. Others may get
  // less.
  constexpr int reserve = 4, most_raised = 9;
  const int help = notch_below(stability_limit) - way_of({false}).census.least_limit();
  const int raised = std::clamp(help - reserve, 0, most_raised);
  const OfElements<Notch> half_raised = raised_by_neighbours(domain, limits, raised / 2);
  add_way(false, 1, half_raised);
  add_way(true, 1, half_raised);
  add_way(false, 2, raised_by_neighbours(domain, limits, raised));
}

/// The gradings go from cautious to bold. Buffers suit levels that lie together; scattered elements
/// and thin layers do better with more room. A smaller share makes room for the coupling of fluid
/// and solid. One that gains little over a more cautious one is left out.
std::vector<LevelPlan> LevelPlanner::ladder(
    const std::function<double(const Grading&)>& step_for) const {
  constexpr std::array<Grading, 10> gradings{{{true, 0.45, 0.9},
                                              {false, 0.7, 0.62},
                                              {true, 0.62, 0.9},
                                              {false, 0.9, 0.72},
                                              {true, 0.82, 0.95},
                                              {false, 1, 0.85},
                                              {true, 1, 0.95},
                                              {true, 1, 0.95, /*raise=*/1},
                                              {false, 1, 0.95, /*raise=*/1},
                                              {false, 1, 0.95, /*raise=*/2}}};
  std::vector<LevelPlan> plans;
  for (const Grading& grading : gradings) {
    const LevelPlan plan =
        plan_for(step_for(grading), grading, way_of(grading).census, stability_limit_);
    if (plan.gain > (plans.empty() ? 0 : 1.03 * plans.front().gain))
      plans.insert(plans.begin(), plan);
  }
  return plans;
}

std::vector<LevelPlan> LevelPlanner::plans_at(double dt) const {
  return ladder([dt](const Grading& /*grading*/) { return dt; });
}

/// A step that the planner would have chosen gets the same plan first. So a run that resumes, or
/// that repeats another's case file, has that one's levels.
std::vector<LevelPlan> LevelPlanner::plans(const StepNeeds& needs) const {
  StepNeeds free = needs;
  free.dt.reset();
  const auto up_to = [&](double longest) {
    return ladder(
        [&](const Grading& grading) { return way_of(grading).census.best_step(longest, grading); });
  };
  std::vector<LevelPlan> all = up_to(longest_step(free, stability_limit_));
  std::erase_if(all, [&](const LevelPlan& plan) { return !pays(plan, free); });
  // A fluid of a high impedance, such as the Earth's core, bounds the step whatever the levels.
  const double shortest = all.empty() ? 0 : std::ranges::min(all, {}, &LevelPlan::dt).dt;
  if (has_both_matters_ && shortest > 2 * stability_limit_)
    std::ranges::copy(up_to(shortest / 2), std::back_inserter(all));
  if (needs.dt) {
    std::erase_if(all, [&](const LevelPlan& plan) { return plan.dt != needs.dt; });
    for (const LevelPlan& plan : plans_at(*needs.dt)) {
      if (std::ranges::count(all, plan.grading, &LevelPlan::grading) == 0) all.push_back(plan);
    }
  }
  std::erase_if(all, [&](const LevelPlan& plan) { return !pays(plan, needs); });
  return all;
}

OfElements<std::int16_t> LevelPlanner::levels_of(const LevelPlan& plan) const {
  OfElements<std::int16_t> levels = way_of(plan.grading).limits;
  std::map<Notch, std::int16_t> known;
  for (std::int16_t& each : levels | std::views::join) {
    const auto [entry, is_new] = known.try_emplace(each);
    if (is_new) entry->second = static_cast<std::int16_t>(plan.grading.level_for(each, plan.dt));
    each = entry->second;
  }
  return levels;
}

template std::optional<OfElements<Notch>> measure_elements<float>(const Domain&, const StepNeeds&,
                                                                  double);
template std::optional<OfElements<Notch>> measure_elements<double>(const Domain&, const StepNeeds&,
                                                                   double);

}  // namespace starsem::waves
