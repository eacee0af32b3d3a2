#include "miniapp/waves/stepping/local_steps.hpp"

#include "miniapp/runtime/machine/free_memory.hpp"
#include "miniapp/waves/domain/levels/levels.hpp"
#include "miniapp/waves/stepping/stability.hpp"

namespace starsem::waves {
namespace {

template <class Real>
void require_memory(const Domain& domain, const OfElements<std::int16_t>& levels) {
  double reals = 0;  // for each point, of its node and of its constants in each level
  for (const Group& group : domain.groups) {
    for (const int level : std::span(levels[group.block]).subspan(group.first, group.size))
      reals += level > 0 ? 7 + level * (group.is_curved ? 14 : 4) : 0;
  }
  const double bytes = reals * sizeof(Real) * domain.basis.points_per_element();
  runtime::require_free(domain.engine, domain.region.origin + ", for its local steps",
                        {bytes, domain.engine.uses(Device::gpu) ? bytes : 0});
}

template <class Real>
bool try_plan(Body<Real>& body, const LevelPlanner& planner, const LevelPlan& plan) {
  OfElements<std::int16_t> levels = planner.levels_of(plan);
  require_memory<Real>(body.domain, levels);
  body.levels = std::make_shared<Levels<Real>>(body.domain, plan.grading, std::move(levels));
  if (!passes_trial(body, plan.dt)) body.levels.reset();
  return body.levels != nullptr;
}

}  // namespace

template <class Real>
std::optional<LevelPlan> settle_levels(Body<Real>& body, const LevelPlanner& planner,
                                       std::span<const LevelPlan> plans) {
  for (const LevelPlan& plan : plans) {
    if (try_plan(body, planner, plan)) return plan;
  }
  return std::nullopt;
}

template <class Real>
bool fit_levels(Body<Real>& body, double dt) {
  if (body.levels && passes_trial(body, dt)) return true;
  const auto earlier = std::exchange(body.levels, nullptr);
  const LevelPlanner planner(body.domain, element_limits<Real>(body.domain), stability_limit(body));
  if (settle_levels(body, planner, planner.plans_at(dt))) return true;
  body.levels = earlier;
  return false;
}

#define STARSEM_LOCAL_STEPS_OF(Real)                                                \
  template std::optional<LevelPlan> settle_levels(Body<Real>&, const LevelPlanner&, \
                                                  std::span<const LevelPlan>);      \
  template bool fit_levels(Body<Real>&, double)

STARSEM_LOCAL_STEPS_OF(float);
STARSEM_LOCAL_STEPS_OF(double);

}  // namespace starsem::waves
