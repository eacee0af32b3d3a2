// The checkpoint file; docs/restart.md describes it.
#pragma once

#include "miniapp/io/files.hpp"
#include "miniapp/waves/restart.hpp"

namespace starsem::io {

/// Which run a checkpoint belongs to.
struct CheckpointLabel {
  std::string command;       ///< such as "run in fp32"
  std::string case_text;     ///< Case::text
  std::int64_t data_digest;  ///< of the traces that the run reads from files
  double dt;
};

/// Replaces the file only once the new one is whole and on disk. All ranks call it.
void write_checkpoint(const Path& file, const CheckpointLabel& label,
                      const waves::Subdomain& subdomain, Precision precision,
                      const waves::SavedState& state);

/// Both throw InputError if the file is damaged.
CheckpointLabel read_checkpoint_label(const Path& file);
waves::SavedState read_checkpoint(const Path& file, const waves::Subdomain& subdomain);

}  // namespace starsem::io
