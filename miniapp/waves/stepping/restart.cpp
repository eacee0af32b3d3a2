#include "miniapp/waves/stepping/restart.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "starsem/error.hpp"

namespace starsem::waves {

void Restart::checkpoint(const runtime::World& world, const SavedState& state, bool stops) const {
  world.together([&] {
    for (const auto& [name, table] : state.at_nodes) {
      for (const std::vector<double>& reals : table.blocks) {
        if (std::ranges::all_of(reals, [](double x) { return std::isfinite(x); })) continue;
        throw NumericalError(fmt::format(
            "the {} is not finite after {} steps; check time.dt and the sizes of the sources", name,
            state.steps_done));
      }
    }
  });
  save(state);
  if (stops) {
    throw runtime::Stopped(fmt::format(
        "stopped at a checkpoint after {} steps; go on with --resume", state.steps_done));
  }
}

}  // namespace starsem::waves
