#include "miniapp/waves/adjoint/replay.hpp"

namespace starsem::waves {

template <class Real>
ReplayStore<Real>::ReplayStore(const Body<Real>& body, Wavefield<Real>& field,
                               const ReplayPlan& plan)
    : body_(body), field_(field), checkpoints_(plan.checkpoints) {
  for (std::int64_t i = 0; i < plan.segment_steps; ++i)
    snapshots_.emplace_back(body, /*is_forward=*/true);
  for (std::size_t b = 0; b < body.blocks().size(); ++b) {
    const runtime::Worker& worker = body.blocks()[b].place.worker;
    for (auto& checkpoint : checkpoints_) {
      std::vector<Array<Real>>& copies = checkpoint.emplace_back();
      for (const Array<Real>* array : field.arrays(b))
        copies.emplace_back(array->size()).allocate_on(worker);
    }
    for (Snapshot<Real>& snapshot : snapshots_) {
      for (const Array<Real>* array : snapshot.arrays(b)) array->allocate_on(worker);
    }
  }
}

template <class Real>
ReplayCosts ReplayStore<Real>::costs(const Body<Real>& body, Wavefield<Real>& field) {
  const auto bytes_of = [&](auto&& state) {
    std::size_t reals = 0;
    for (std::size_t b = 0; b < body.blocks().size(); ++b) {
      for (const Array<Real>* array : state.arrays(b)) reals += array->size();
    }
    return static_cast<std::int64_t>(
        body.engine().world().max(static_cast<double>(reals * sizeof(Real))));
  };
  return {bytes_of(Snapshot<Real>(body, /*is_forward=*/true)), bytes_of(field)};
}

template <class Real>
void ReplayStore<Real>::submit_copies(std::size_t slot, bool saves) {
  for (std::size_t b = 0; b < body_.blocks().size(); ++b) {
    body_.engine().graph().submit(
        "copy", body_.blocks()[b].place, [=, this, state = field_.arrays(b)](Task& task) {
          for (std::size_t i = 0; i < state.size(); ++i) {
            Array<Real>& kept = checkpoints_[slot][b][i];
            body_.copy(task, saves ? state[i] : &kept, saves ? kept : *state[i]);
          }
        });
  }
}

template class ReplayStore<float>;
template class ReplayStore<double>;

}  // namespace starsem::waves
