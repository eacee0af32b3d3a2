#pragma once

#include "miniapp/cli/common.hpp"
#include "miniapp/io/checkpoint.hpp"
#include "miniapp/waves/misfit.hpp"

namespace starsem::cli {

Options restart_options();

/// Whether --resume is given. Throws InputError if --overwrite is too.
bool resumes(const Invocation& call);
void announce_finished(const Invocation& call, const io::OutputFolder& output);

/// --checkpoint-every, --resume and the stop signals, for one run into one folder.
class Restarts {
 public:
  /// Throws InputError if --resume meets another run's checkpoint or results. Otherwise the case
  /// takes on the time step of the checkpoint, because the default one depends on the blocks.
  Restarts(const Invocation& call, std::string_view command, const io::OutputFolder& output,
           io::Case& input);

  /// --resume found the run's results complete, and has said so.
  bool is_finished() const { return is_finished_; }

  /// `data` are the traces that the run has read on this rank. All ranks call it.
  waves::Restart plan(const waves::Subdomain& subdomain, double dt,
                      const std::vector<waves::Trace>& data = {}) const;

 private:
  void inspect(const io::Case& input, bool has_kernels);
  [[noreturn]] void refuse(const io::Path& file, std::string_view whose) const;

  const Invocation& call_;
  io::OutputFolder output_;
  io::CheckpointLabel label_;
  std::int64_t every_;
  std::optional<io::CheckpointLabel> found_;
  bool is_finished_ = false;
};

}  // namespace starsem::cli
