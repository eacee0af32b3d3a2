#pragma once

#include "miniapp/runtime/machine/runtime.hpp"

namespace starsem::runtime {

/// Where, and with which variants, a workload is to run.
struct Engine {
  Runtime& runtime;
  codelets::Selection selection;
  std::vector<Worker> workers;
  std::optional<int> blocks;  ///< in the whole mesh; by default chosen from the workers
  bool shows_progress = false;
  Storage storage = Storage::native;

  const World& world() const { return runtime.world(); }
  Graph& graph() const { return runtime.graph(); }

  /// `block` counts this rank's blocks.
  Place place_of(std::size_t block) const {
    return {workers[block % workers.size()], runtime.policy().has_value(), static_cast<int>(block)};
  }

  std::vector<Device> devices() const {
    return is_mixed() ? std::vector{Device::cpu, Device::gpu} : std::vector{workers[0].device};
  }
  /// Those that may run a block's tasks.
  std::vector<Device> devices_of(std::size_t block) const {
    const Place place = place_of(block);
    return place.may_move ? devices() : std::vector{place.worker.device};
  }

  bool uses(Device device) const {
    return workers.front().device == device || workers.back().device == device;
  }
  bool is_mixed() const { return workers.front().device != workers.back().device; }
};

}  // namespace starsem::runtime
