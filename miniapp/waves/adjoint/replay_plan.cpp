#include "miniapp/waves/adjoint/replay_plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace starsem::waves {
namespace {

using Count = std::int64_t;

constexpr double too_much = std::numeric_limits<double>::infinity();

/// The most segments that c checkpoints can reverse if none is advanced over more than r times:
/// (c + r)!/(c! r!).
double reversible_segments(Count checkpoints, Count repeats) {
  double segments = 1;
  for (Count r = 1; r <= repeats; ++r) {
    segments = segments * static_cast<double>(checkpoints + r) / static_cast<double>(r);
  }
  return segments;
}

Count segments_of(const ReplayPlan& plan) { return 1 + (plan.steps - 1) / plan.segment_steps; }

Count repeats_for(Count segments, Count checkpoints, Count limit) {
  Count repeats = 0;
  while (repeats < limit &&
         reversible_segments(checkpoints, repeats) < static_cast<double>(segments))
    ++repeats;
  return repeats;
}

/// Forward steps in all, counting the short first segment as a whole one.
double work_of(const ReplayPlan& plan) {
  const Count segments = segments_of(plan);
  const Count repeats = repeats_for(segments, plan.checkpoints, max_forward_passes);
  if (repeats == max_forward_passes) return too_much;
  const double advanced = repeats == 0 ? 0
                                       : static_cast<double>(repeats * segments) -
                                             reversible_segments(plan.checkpoints + 1, repeats - 1);
  return static_cast<double>(plan.steps) + advanced * static_cast<double>(plan.segment_steps);
}

/// The first of low, …, high − 1 for which a monotonic predicate holds, or else high.
template <class Predicate>
Count first_where(Count low, Count high, const Predicate& holds) {
  while (low < high) {
    const Count middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

class Scheduler {
 public:
  explicit Scheduler(const ReplayPlan& plan) : plan_(plan) { reverse(0, segments_of(plan), 0); }

  std::vector<ReplayAction> actions;

 private:
  using Kind = ReplayAction::Kind;

  /// The first segment is the short one, because the last is never run twice.
  Count first_step(Count segment) const {
    return std::max<Count>(0, plan_.steps - (segments_of(plan_) - segment) * plan_.segment_steps);
  }

  /// The forward state is at the start of segment `first`, and checkpoints from `slot` are free.
  void reverse(Count first, Count last, Count slot) {
    if (last - first > 1) actions.push_back({Kind::save, slot, 0, 0});
    while (last - first > 1) {
      const Count free = plan_.checkpoints - slot;
      const Count repeats = repeats_for(last - first, free, last - first);
      const Count middle =
          first + std::llround(std::min(reversible_segments(free, repeats - 1),
                                        static_cast<double>(last - first) -
                                            reversible_segments(free - 1, repeats - 1)));
      actions.push_back({Kind::advance, 0, first_step(first), first_step(middle)});
      reverse(middle, last, slot + 1);
      actions.push_back({Kind::restore, slot, 0, 0});
      last = middle;
    }
    actions.push_back({Kind::reverse, 0, first_step(first), first_step(last)});
  }

  ReplayPlan plan_;
};

}  // namespace

std::optional<ReplayPlan> plan_replay(Count steps, Count bytes, const ReplayCosts& costs) {
  const Count longest = std::min(steps, bytes / costs.snapshot);
  const auto most_checkpoints = [&](Count length) {
    return std::min(steps, (bytes - length * costs.snapshot) / costs.checkpoint);
  };
  double least_work = too_much;
  for (Count length = 1; length <= longest; ++length) {
    least_work = std::min(least_work, work_of({steps, length, most_checkpoints(length)}));
  }
  if (least_work == too_much) return std::nullopt;

  std::optional<ReplayPlan> best;
  for (Count length = 1; length <= longest; ++length) {
    const Count checkpoints = first_where(0, most_checkpoints(length) + 1, [&](Count count) {
      return work_of({steps, length, count}) <= 1.01 * least_work;
    });
    const ReplayPlan plan{steps, length, checkpoints};
    if (checkpoints <= most_checkpoints(length) &&
        (!best || plan.bytes(costs) < best->bytes(costs))) {
      best = plan;
    }
  }
  return best;
}

Count fewest_bytes(Count steps, const ReplayCosts& costs) {
  const auto suffices = [&](Count bytes) { return plan_replay(steps, bytes, costs).has_value(); };
  Count enough = costs.snapshot;
  while (!suffices(enough)) enough *= 2;
  return first_where(enough / 2, enough, suffices);
}

std::vector<ReplayAction> replay_actions(const ReplayPlan& plan) { return Scheduler(plan).actions; }

}  // namespace starsem::waves
