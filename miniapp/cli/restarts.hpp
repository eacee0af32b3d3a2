#pragma once

#include "miniapp/cli/common.hpp"

namespace starsem::cli {

Options restart_options();

/// A checkpoint of the first release goes on with the band of Q that was then the default.
void keep_defaults_of_checkpoint(const Invocation& call, io::Document& document);

/// --checkpoint-every, --resume and --time-limit, for one run into one folder.
class Restarts {
 public:
  /// Throws InputError if --resume meets another run's checkpoint or results. Otherwise the
  /// workload learns the time step of the checkpoint.
  Restarts(const Invocation& call, const io::RunLabel& run, const Output& output,
           workloads::Workload& workload);

  /// --resume found the run's results complete, and has said so.
  bool is_finished() const { return is_finished_; }
  /// See CheckpointLabel.
  std::int64_t attempt() const { return label_.attempt; }
  /// Restores the checkpoint, if there is one, and plans the next. All ranks call it.
  workloads::Checkpoints resume(workloads::Solver& solver);

 private:
  const Invocation& call_;
  io::Path file_;
  workloads::CheckpointLabel label_;
  std::int64_t every_;  ///< by default more steps than a run has, which leaves those between shots
  std::optional<workloads::CheckpointLabel> found_;
  bool is_finished_ = false;
};

}  // namespace starsem::cli
