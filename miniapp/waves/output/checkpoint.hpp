// The checkpoint file; docs/restart.md describes it.
#pragma once

#include "miniapp/io/files/files.hpp"
#include "miniapp/waves/stepping/restart.hpp"

namespace starsem::io {

/// Which run a checkpoint belongs to.
struct CheckpointLabel {
  std::string command;                       ///< see RunLabel
  std::optional<std::int64_t> input_digest;  ///< likewise; the first release did not write it
  std::string case_text;                     ///< Case::text
  std::int64_t data_digest = 0;              ///< of what the run has made of its case and its files
  double dt = 0;
  /// Drawn when the run starts from the beginning. Its unfinished snapshots have it too.
  std::int64_t attempt = 0;
};

/// Replaces the file only once the new one is whole and on disk. All ranks call it.
void write_checkpoint(const Path& file, const CheckpointLabel& label, const waves::Domain& domain,
                      Precision precision, const waves::SavedState& state);

/// Both throw InputError if the file is damaged.
CheckpointLabel read_checkpoint_label(const Path& file);
waves::SavedState read_checkpoint(const Path& file, const waves::Domain& domain);

}  // namespace starsem::io
