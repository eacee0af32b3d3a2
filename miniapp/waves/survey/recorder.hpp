#pragma once

#include <deque>

#include "miniapp/waves/domain/body.hpp"
#include "miniapp/waves/survey/hydrophone.hpp"

namespace starsem::waves {

/// One sample per step, along the receiver's axes.
using Seismogram = std::vector<codelets::Sample<double>>;

/// Samples this rank's receivers at steps 0, 1, …, and brings the samples home in batches.
template <class Real>
class Recorder {
 public:
  /// The field is `scale` times too large.
  Recorder(const Body<Real>& body, const TimeAxis& axis, double scale = 1);

  /// Within a task, samples the block's receivers from the arguments of the coming update.
  void record(Task& task, std::size_t block, std::int64_t step, const UpdateSolid<Real>& update) {
    record(task, groups_[2 * block], step, update, body_.codelets().record_solid);
  }
  void record(Task& task, std::size_t block, std::int64_t step, const UpdateFluid<Real>& update) {
    record(task, groups_[2 * block + 1], step, update, body_.codelets().record_fluid);
  }

  /// Follows the submission of each step.
  void step_submitted(std::int64_t step);

  /// Waits for the steps submitted. The seismograms are in the order of Domain::receivers.
  std::vector<Seismogram>& seismograms();

  /// Goes on from the first `steps` samples.
  void resume(const std::vector<Seismogram>& seismograms, std::int64_t steps);

 private:
  static constexpr std::int64_t batch_steps = 256;

  struct Shipment {
    std::int64_t first, end;  ///< steps
    std::future<std::vector<codelets::Sample<Real>>> batch;
  };

  /// The receivers in one matter of one block. One on an interface is in both, which add up.
  struct Group {
    std::vector<std::size_t> receivers;
    Array<codelets::Tap<Real>> taps;
    Array<codelets::Sample<Real>> batch;  ///< step by step
    std::deque<Shipment> arriving;
  };

  template <class Update>
  void record(Task& task, Group& group, std::int64_t step, const Update& update,
              const Chosen<codelets::Record<Real, Update>>& codelet) {
    const std::size_t count = group.receivers.size();
    if (count == 0) return;
    task.run(codelet, {task.read(group.taps), update,
                       task.modify(group.batch).slice(step % batch_steps * count, count)});
  }

  void ship();
  void unpack_oldest_batch(Group& group);

  const Body<Real>& body_;
  double dt_, scale_;
  std::int64_t submitted_ = 0;
  std::int64_t shipped_ = 0;
  std::deque<Group> groups_;  ///< for each block, the solid's and then the fluid's
  std::vector<std::optional<Hydrophone>> hydrophones_;
  std::vector<Seismogram> seismograms_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
