// A body takes only levels that have passed a trial. All ranks make these calls.
#pragma once

#include "miniapp/waves/domain/body.hpp"
#include "miniapp/waves/domain/levels/planner.hpp"

namespace starsem::waves {

/// Gives a body the levels of the first of the plans that is stable.
template <class Real>
std::optional<LevelPlan> settle_levels(Body<Real>& body, const LevelPlanner& planner,
                                       std::span<const LevelPlan> plans);

/// For a step that is fixed. A body that has levels keeps them if they pass their trial, so that a
/// small change of its model changes the scheme smoothly. If this fails, it keeps them too.
template <class Real>
bool fit_levels(Body<Real>& body, double dt);

}  // namespace starsem::waves
