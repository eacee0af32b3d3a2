#pragma once

#include "miniapp/runtime/runtime.hpp"

namespace starsem::runtime {

/// Where, and with which variants, a workload is to run.
struct Engine {
  Runtime& runtime;
  codelets::Selection selection;
  std::vector<Worker> workers;
  std::optional<int> blocks;  ///< in the whole mesh; by default one per worker
  bool shows_progress = false;

  const World& world() const { return runtime.world(); }
  Graph& graph() const { return runtime.graph(); }

  /// `block` counts this rank's blocks.
  const Worker& worker_of(std::size_t block) const { return workers[block % workers.size()]; }

  /// The kinds of device that may run a block's tasks.
  std::vector<Device> devices_of(std::size_t block) const { return {worker_of(block).device}; }
};

}  // namespace starsem::runtime
