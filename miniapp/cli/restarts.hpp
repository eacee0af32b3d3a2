#pragma once

#include "miniapp/cli/common.hpp"
#include "miniapp/waves/misfit/misfit.hpp"
#include "miniapp/waves/output/checkpoint.hpp"

namespace starsem::cli {

Options restart_options();

io::RunLabel label_of(const Invocation& call, std::string_view command,
                      const io::InputFiles& files);

/// A checkpoint of the first release goes on with the band of Q that was then the default.
void keep_defaults_of_checkpoint(const Invocation& call, io::Document& document);

/// --checkpoint-every, --resume and the stop signals, for one run into one folder.
class Restarts {
 public:
  /// Throws InputError if --resume meets another run's checkpoint or results. Otherwise the case
  /// takes on the time step of the checkpoint, because the default one depends on the blocks.
  Restarts(const Invocation& call, const io::RunLabel& run, const Output& output, io::Case& input);

  /// --resume found the run's results complete, and has said so.
  bool is_finished() const { return is_finished_; }

  /// See CheckpointLabel.
  std::int64_t attempt() const { return label_.attempt; }

  /// `data` are the traces that the run has read on this rank. All ranks call it.
  waves::Restart plan(const waves::Domain& domain, double dt,
                      const std::vector<waves::Trace>& data = {}) const;

 private:
  void inspect(const io::RunLabel& run);

  const Invocation& call_;
  io::Path file_;
  io::CheckpointLabel label_;
  std::int64_t every_;
  bool records_pressure_;
  std::optional<io::CheckpointLabel> found_;
  bool is_finished_ = false;
};

}  // namespace starsem::cli
