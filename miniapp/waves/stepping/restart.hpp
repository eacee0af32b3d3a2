// Saving a run's state, and going on from it.
#pragma once

#include "miniapp/runtime/graph/time_limit.hpp"
#include "miniapp/waves/survey/recorder.hpp"

namespace starsem::waves {

/// An array's reals on each of this rank's blocks, with a row for each node or each element point.
struct SavedTable {
  std::size_t columns = 0;
  std::vector<std::vector<double>> blocks{};
};

struct SavedState {
  /// Of the forward field in a forward run, and of the adjoint field in an adjoint run.
  std::int64_t steps_done = 0;
  std::vector<Seismogram> seismograms{};  ///< in the order of Domain::receivers
  std::int64_t samples = 0;               ///< in each of them
  std::map<std::string, SavedTable> at_nodes{}, at_points{};
};

struct Restart {
  std::optional<SavedState> from{};  ///< is dropped once it has been restored
  std::int64_t every = 0;            ///< steps between checkpoints; 0 for none but on a signal
  std::optional<runtime::TimeLimit> limit{};
  /// All ranks call it. Without it, a run cannot be stopped.
  std::function<void(const SavedState&)> save{};

  std::int64_t first_step() const { return from ? from->steps_done : 0; }
  bool is_due(std::int64_t steps_done) const { return every > 0 && steps_done % every == 0; }

  /// Saves a state, unless it is not finite, and then throws Stopped if the run is to stop.
  void checkpoint(const runtime::World& world, const SavedState& state, bool stops) const;
};

}  // namespace starsem::waves
