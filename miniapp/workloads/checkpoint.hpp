// The checkpoint file; docs/restart.md describes it.
#pragma once

#include "miniapp/io/files/files.hpp"
#include "miniapp/workloads/stepper.hpp"

namespace starsem::workloads {

/// Which run a checkpoint belongs to.
struct CheckpointLabel {
  std::string command;                       ///< see RunLabel
  std::optional<std::int64_t> input_digest;  ///< likewise; the first release did not write it
  std::string case_text;                     ///< Workload::text
  std::int64_t data_digest = 0;              ///< Solver::digest()
  double dt = 0;
  /// Drawn when the run starts from the beginning. Its unfinished snapshots have it too.
  std::int64_t attempt = 0;
};

/// Replaces the file only once the new one is whole and on disk. Throws NumericalError instead if
/// the state is not finite. All ranks call it.
void write_checkpoint(const runtime::World& world, const io::Path& file,
                      const CheckpointLabel& label, Stepper& stepper);

/// Both throw InputError if the file is damaged. Only a new stepper can be restored.
CheckpointLabel read_checkpoint_label(const io::Path& file);
void read_checkpoint(const runtime::World& world, const io::Path& file, Stepper& stepper);

}  // namespace starsem::workloads
