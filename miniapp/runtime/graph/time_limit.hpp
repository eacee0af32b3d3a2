// When a time loop must save its state, if its process is to be killed at a known time.
#pragma once

#include <cstdint>

namespace starsem::runtime {

/// The most urgent comes first.
enum class Pause : std::uint8_t { stop, save, none };

/// All times are in seconds from the loop's start.
struct TimeLimit {
  double end;
  double checkpoint_bytes;
  /// Whether the results are as large as a checkpoint, so that finishing is no quicker way out.
  bool has_large_results;

  Pause pause(double now, double last_saved, double work_left) const;
};

}  // namespace starsem::runtime
