// What a coarse step costs.
#pragma once

#include "miniapp/waves/domain/levels/grading.hpp"

namespace starsem::waves {

/// What an element adds to a step, and to one sub-step, in the units of Rheology::cost.
int step_cost(const Group& group);
int substep_cost(const Group& group);

/// The whole mesh's elements, counted by their limits. It knows no machine and no blocks, so a case
/// gets the same step on all.
class Census {
 public:
  /// Each element that was measured stands for `stride` of them. All ranks call it.
  Census(const Domain& domain, const OfElements<Notch>& limits, std::int64_t stride = 1);

  /// The time of a coarse step over that of a global one. It is infinite if an element would need
  /// too fine a level, or one in a PML any but the coarsest.
  double cost(double dt, const Grading& grading) const;
  /// Of the steps up to `longest`, the shortest that is about as quick as any. A coarse level is so
  /// merged with the next, unless it pays.
  double best_step(double longest, const Grading& grading) const;
  Notch least_limit() const { return least_; }

 private:
  struct FineCosts {
    double substep, straight_substep;
  };

  double reach_in_pml(const Grading& grading) const;

  double step_cost_ = 0;
  std::map<Notch, FineCosts> fine_costs_;
  Notch least_ = unmeasured, least_in_pml_ = unmeasured;
};

}  // namespace starsem::waves
