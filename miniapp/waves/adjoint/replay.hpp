#pragma once

#include <deque>

#include "miniapp/waves/adjoint/replay_plan.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

/// The checkpoints and snapshots of a forward field, in its workers' memory.
template <class Real>
class ReplayStore {
 public:
  ReplayStore(const Body<Real>& body, Wavefield<Real>& field, const ReplayPlan& plan);

  /// On the rank where they are largest. All ranks call it.
  static ReplayCosts costs(const Body<Real>& body, Wavefield<Real>& field);

  void submit_save(std::size_t slot) { submit_copies(slot, true); }
  void submit_restore(std::size_t slot) { submit_copies(slot, false); }
  Snapshot<Real>& snapshot(std::size_t i) { return snapshots_[i]; }

 private:
  void submit_copies(std::size_t slot, bool saves);

  const Body<Real>& body_;
  Wavefield<Real>& field_;
  std::vector<std::vector<std::vector<Array<Real>>>> checkpoints_;  ///< by slot, and then by block
  std::deque<Snapshot<Real>> snapshots_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
