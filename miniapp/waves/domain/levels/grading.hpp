// Which level an element takes at a coarse step Δt. Level k has the step h = Δt/2^k.
#pragma once

#include "miniapp/waves/domain/levels/element_limits.hpp"

namespace starsem::waves {

inline constexpr int finest_level = 6;

/// A leapfrog is stable up to ω²h² = 4. Level k bears only `share` times `room` to the power k of
/// that, so each level leaves the one above it room for the stiffness that is added there.
struct Grading {
  bool has_buffers = true;  ///< see with_buffers()
  double share = 1, room = 0.95;
  int raise = 0;  ///< so many halves of what raised_by_neighbours() may add to the limits

  bool operator==(const Grading&) const = default;

  /// The longest coarse step at which an element can be in a level.
  double reach(Notch limit, int level) const {
    constexpr double margin = 0.97;
    return margin * step_at(limit) / (2 * std::sqrt(factor(level)));
  }
  /// It may be past the finest.
  int level_for(Notch limit, double dt) const {
    int level = 0;
    while (level <= finest_level && dt > reach(limit, level)) ++level;
    return level;
  }
  /// What a level's sub-steps multiply K by, in units of Δt².
  double factor(int level) const { return 1 / (4 * share * std::pow(4 * room, level)); }
  /// The same levels with less room, as a trial has them.
  Grading tightened() const { return {has_buffers, 1.015 * share, 1.005 * room, raise}; }
};

}  // namespace starsem::waves
