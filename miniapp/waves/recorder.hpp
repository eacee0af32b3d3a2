#pragma once

#include <deque>

#include "miniapp/waves/solid.hpp"

namespace starsem::waves {

/// One sample per step.
using Seismogram = std::vector<codelets::Sample<double>>;

/// Samples this rank's receivers at steps 0, 1, …, and brings the samples home in batches.
template <class Real>
class Recorder {
 public:
  Recorder(const Solid<Real>& solid, std::int64_t steps);

  /// Within a task, samples the block's receivers from the arguments of the coming update.
  void record(Task& task, std::size_t block, std::int64_t step, const UpdateSolid<Real>& update);

  /// Follows the submission of each step.
  void step_submitted(std::int64_t step);

  /// Waits for the steps submitted. The seismograms are in the order of Subdomain::receivers.
  std::vector<Seismogram>& seismograms();

  /// Goes on from the first `steps` samples.
  void resume(const std::vector<Seismogram>& seismograms, std::int64_t steps);

 private:
  static constexpr std::int64_t batch_steps = 256;

  struct Shipment {
    std::int64_t first, end;  ///< steps
    std::future<std::vector<codelets::Sample<Real>>> batch;
  };

  struct BlockReceivers {
    std::vector<std::size_t> receivers;
    Array<codelets::Tap<Real>> taps;
    Array<codelets::Sample<Real>> batch;  ///< step by step
    std::deque<Shipment> arriving;
  };

  void ship();
  void unpack_oldest_batch(BlockReceivers& block);

  const Solid<Real>& solid_;
  std::int64_t submitted_ = 0;
  std::int64_t shipped_ = 0;
  std::deque<BlockReceivers> blocks_;
  std::vector<Seismogram> seismograms_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
