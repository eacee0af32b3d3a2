#pragma once

#include "miniapp/io/files.hpp"

namespace starsem::io {

/// The XDMF file that goes with one of HDF5.
inline Path index_of(Path file) { return file.replace_extension(".xdmf"); }

/// Where a run puts its results. It never touches a file that StarSEM would not have written.
struct OutputFolder {
  Path root;

  Path seismograms() const { return root / "seismograms"; }
  Path resolved_case() const { return root / "resolved.toml"; }
  Path kernels() const { return root / "kernels.h5"; }
  Path noise() const { return root / "noise.h5"; }
  Path volume() const { return root / "volume.h5"; }
  Path surface() const { return root / "surface.h5"; }
  Path fields() const { return root / "fields.h5"; }
  Path asdf() const { return root / "seismograms.h5"; }
  Path timeline() const { return root / "trace.json"; }
  Path task_graph() const { return root / "step.dot"; }
  Path checkpoint() const { return root / "checkpoint.h5"; }
  Path summary() const { return root / "summary.json"; }

  /// Before the run: makes the folder. Throws InputError if it cannot be written, or if it holds
  /// results that may not be overwritten.
  void claim(bool may_overwrite) const;

  /// After the run, so that a failed one costs nothing: removes the earlier results.
  void clear() const;

  /// Once the results are whole.
  void drop_checkpoint() const;
};

}  // namespace starsem::io
