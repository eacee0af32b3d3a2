#include "miniapp/waves/run/simulation.hpp"

#include "miniapp/runtime/machine/free_memory.hpp"
#include "miniapp/waves/domain/levels/balance.hpp"
#include "miniapp/waves/domain/levels/levels.hpp"
#include "miniapp/waves/stepping/local_steps.hpp"
#include "miniapp/waves/stepping/stability.hpp"
#include "miniapp/waves/survey/decimation.hpp"

namespace starsem::waves {
namespace {

/// Nothing if the case asks for global steps, as it does by counting steps of the default length.
std::optional<StepNeeds> needs_of(const io::Case& input, const io::TimeSettings& time) {
  if (!time.takes_local_steps || (!time.dt && time.duration == 0)) return std::nullopt;
  const double highest = std::ranges::max(input.spectra, {}, &Spectrum::high).high;
  return StepNeeds{
      time.dt,
      time.duration > 0 ? time.duration : time.dt.value_or(0) * static_cast<double>(time.steps),
      highest, input.resolved_frequency,
      Decimator::passband / (2 * highest * static_cast<double>(input.output.decimation))};
}

}  // namespace

double Stepping::ideal_gain() const {
  double elements = 0;
  double work = 0;
  for (const double count : levels) {
    elements += count;
    work = work / 2 + count;
  }
  return levels.empty() ? 1 : elements / work;
}

template <class Real>
Simulation<Real>::Simulation(const runtime::Engine& engine, const io::Case& input,
                             const io::TimeSettings& time, RunKind kind)
    : Stepping{}, scene_(set_up({engine, input.problem, precision_of<Real>, kind}, input, time)) {}

/// A mesh that is too large is refused before any of it is built.
template <class Real>
std::unique_ptr<Scene<Real>> Simulation<Real>::set_up(const MemoryEstimate& memory,
                                                      const io::Case& input,
                                                      const io::TimeSettings& time) {
  const runtime::Engine& engine = memory.engine;
  auto needed = memory.total(time.steps);
  needed.cpu -= memory.of_wavelets();  // They are taken from the free memory already.
  runtime::require_free(engine, input.problem.origin, needed);
  auto scene = std::make_unique<Scene<Real>>(engine, input.problem);
  stability_limit = waves::stability_limit(scene->body);

  const std::optional<StepNeeds> needs = needs_of(input, time);
  auto limits =
      needs ? measure_elements<Real>(scene->domain, *needs, stability_limit) : std::nullopt;
  std::optional<LevelPlan> plan;
  if (needs && limits) {
    LevelPlanner planner(scene->domain, *limits, stability_limit);
    const std::vector<LevelPlan> plans = planner.plans(*needs);
    if (const auto recut =
            plans.empty() ? std::nullopt
                          : balance_levels(scene->domain, *limits, planner.levels_of(plans[0]))) {
      Problem problem = input.problem;
      problem.mesh = recut->mesh;
      scene.reset();
      scene = std::make_unique<Scene<Real>>(engine, problem);
      planner = {scene->domain, recut->limits_in(scene->domain), stability_limit};
    }
    plan = settle_levels(scene->body, planner, plans);
  }
  if (plan) {
    axis = io::time_axis(input, plan->dt);
    levels = scene->body.levels->counts;
    expected_gain = plan->gain;
  } else {
    axis = io::time_axis(input, io::stable_step(time, stability_limit));
  }
  runtime::require_free(engine, input.problem.origin, memory.of_traces(axis.steps));
  return scene;
}

template class Simulation<float>;
template class Simulation<double>;

}  // namespace starsem::waves
