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

/// The bytes of one of each.
struct ReplayCosts {
  std::int64_t snapshot, checkpoint;
};

/// No plan runs the forward problem more often than this.
inline constexpr int max_forward_passes = 10;

struct ReplayPlan {
  std::int64_t steps;
  std::int64_t segment_steps;  ///< also the number of snapshots
  std::int64_t checkpoints;

  std::int64_t bytes(const ReplayCosts& costs) const {
    return segment_steps * costs.snapshot + checkpoints * costs.checkpoint;
  }
};

/// The smallest plan within 1% of the least work that `bytes` allow, if they allow any.
std::optional<ReplayPlan> plan_replay(std::int64_t steps, std::int64_t bytes,
                                      const ReplayCosts& costs);

/// The least memory for which there is a plan.
std::int64_t fewest_bytes(std::int64_t steps, const ReplayCosts& costs);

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
