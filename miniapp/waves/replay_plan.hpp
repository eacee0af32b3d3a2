// How the adjoint run gets the forward field in reverse order, within a memory budget.
//
// The steps are cut into segments. Last to first, each is run again from a checkpoint, with a
// snapshot of every step. If there are too few checkpoints for one per segment, they are placed
// by the binomial rule, which repeats the fewest steps.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace starsem::waves {

/// Memory is counted in fields: one vector per node.
inline constexpr int snapshot_fields = 2;

/// No plan runs the forward problem more often than this.
inline constexpr int max_forward_passes = 10;

struct ReplayPlan {
  std::int64_t steps;
  std::int64_t segment_steps;  ///< also the number of snapshots
  std::int64_t checkpoints;

  std::int64_t fields(int checkpoint_fields) const {
    return segment_steps * snapshot_fields + checkpoints * checkpoint_fields;
  }
};

/// The smallest plan within 5% of the least work that `fields` allow, if they allow any.
std::optional<ReplayPlan> plan_replay(std::int64_t steps, std::int64_t fields,
                                      int checkpoint_fields);

/// The least memory for which there is a plan.
std::int64_t fewest_fields(std::int64_t steps, int checkpoint_fields);

struct ReplayAction {
  enum class Kind : std::uint8_t {
    save,     ///< the forward state into checkpoint `slot`
    restore,  ///< the forward state from it
    advance,  ///< the forward state over steps `first` to `last` − 1
    reverse,  ///< advance with snapshots, and then take the adjoint field back over the same steps
  };

  Kind kind;
  std::int64_t slot, first, last;
};

std::vector<ReplayAction> replay_actions(const ReplayPlan& plan);

}  // namespace starsem::waves
