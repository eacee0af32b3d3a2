// Whether a run should take local steps, and which.
#pragma once

#include "miniapp/waves/domain/levels/census.hpp"

namespace starsem::waves {

/// A plan is tried for so many steps before a run takes it.
inline constexpr int trial_steps = 80;

/// What a run asks of its step.
struct StepNeeds {
  std::optional<double> dt;  ///< if it is given
  double duration;
  double highest_frequency;   ///< of the sources, as Spectrum::high
  double resolved_frequency;  ///< of the mesh
  double longest_for_output;  ///< with which decimated traces still hold the sources' band
};

struct LevelPlan {
  Grading grading;
  double dt;
  double gain;  ///< expected, over the default global step
};

/// element_limits(), unless the problem cannot take local steps, or a sample of its elements shows
/// that they would not pay. `stability_limit` is that of a global step. All ranks call it.
template <class Real>
std::optional<OfElements<Notch>> measure_elements(const Domain& domain, const StepNeeds& needs,
                                                  double stability_limit);

class LevelPlanner {
 public:
  /// All ranks call it.
  LevelPlanner(const Domain& domain, const OfElements<Notch>& limits, double stability_limit);

  /// A few that are worth having, from the quickest to the most cautious. None is known to be
  /// stable.
  std::vector<LevelPlan> plans(const StepNeeds& needs) const;
  /// The same for one step, whatever it costs.
  std::vector<LevelPlan> plans_at(double dt) const;
  OfElements<std::int16_t> levels_of(const LevelPlan& plan) const;

 private:
  struct Way {
    OfElements<Notch> limits;
    Census census;
  };

  const Way& way_of(const Grading& grading) const {
    return ways_.at({grading.has_buffers, grading.raise});
  }

  std::vector<LevelPlan> ladder(const std::function<double(const Grading&)>& step_for) const;

  double stability_limit_;
  bool has_both_matters_;
  std::map<std::pair<bool, int>, Way> ways_;
};

}  // namespace starsem::waves
