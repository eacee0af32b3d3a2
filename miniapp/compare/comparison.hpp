// Scores the variants of an operation on its trial.
#pragma once

#include "codelets/selection.hpp"
#include "mesh/box.hpp"
#include "miniapp/runtime/runtime.hpp"

namespace starsem::compare {

struct Score {
  const Variant* variant;
  double error;  ///< against the FP64 reference
  bool repeats;  ///< two runs gave the same bits
  double seconds;
  double bytes;  ///< that the operation must move
  double storage_tolerance = 0;

  double tolerance() const {
    return storage_tolerance + (variant->precision == Precision::fp32 ? 1e-5 : 1e-13);
  }
  bool is_correct() const { return error <= tolerance() && (repeats || !variant->deterministic); }
};

/// A mesh whose arrays are several times as large as the device's cache.
mesh::GridIndex timing_grid(Device device, int degree);

/// Throws InputError if the trials on that mesh would not fit in memory.
void require_memory(const runtime::Runtime& runtime, const codelets::Need& need,
                    const mesh::GridIndex& grid);

/// Every variant that serves the need, on the first worker of that kind. The error is the larger of
/// those on a small, odd mesh and on `grid`, which is the one timed.
std::vector<Score> score_variants(runtime::Runtime& runtime, const Registry& variants,
                                  const codelets::Need& need,
                                  const std::optional<mesh::GridIndex>& grid = {});

}  // namespace starsem::compare
