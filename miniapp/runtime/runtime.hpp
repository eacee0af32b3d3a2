#pragma once

#include <limits>
#include <optional>
#include <string>

#include "miniapp/runtime/graph.hpp"
#include "miniapp/runtime/world.hpp"

namespace starsem::runtime {

/// Workers per rank. If one kind is asked for by number, the other defaults to none.
struct WorkerRequest {
  std::optional<int> cpus{}, gpus{};
  int most_cpus = std::numeric_limits<int>::max();  ///< if their number is not given
  /// With no numbers given, start CPU workers even where there is a GPU.
  bool both_kinds = false;
};

/// "cuda", "hip" or "none": what this build drives GPUs with.
const char* gpu_backend_name();

/// "cpu", or the name of the GPU back end.
const char* device_kind_name(Device device);

/// StarPU, running on this rank's share of its node. There is one at a time.
class Runtime {
 public:
  Runtime(const World& world, const WorkerRequest& request);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  const World& world() const { return world_; }
  Graph& graph() { return graph_; }
  const std::vector<Worker>& workers() const { return workers_; }
  std::vector<Worker> workers(Device device) const;
  const std::vector<std::string>& device_names() const { return device_names_; }

  /// Advice on a launch that will be slow, the same on every rank; usually empty.
  const std::string& launch_warning() const { return launch_warning_; }

  /// Bytes that this rank may still take in the memory of its devices of one kind.
  std::size_t free_memory(Device device) const;

  /// Bytes of arrays on this rank's GPUs. StarPU keeps freed ones for reuse, so this is the peak.
  std::size_t gpu_memory_used() const;

 private:
  const World& world_;
  Graph graph_;
  std::vector<Worker> workers_;
  std::vector<std::string> device_names_;
  std::string launch_warning_;
  PerDevice<int> memory_users_;
};

}  // namespace starsem::runtime
