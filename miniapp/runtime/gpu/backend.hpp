// All that differs between the builds for CUDA, for HIP and for CPUs alone.
#pragma once

#include <starpu.h>

#include <string>
#include <vector>

namespace starsem::runtime::gpu_backend {

/// "cuda", "hip" or "none".
const char* name();

struct Card {
  std::string name, bus_id;
};

std::vector<Card> visible_cards();

void use_cards(starpu_conf& conf, const std::vector<int>& cards);

/// Makes `function` the codelet's asynchronous GPU implementation.
void implement(starpu_codelet& codelet, starpu_cpu_func_t function);

std::size_t free_memory(int card);

// The rest is for the thread of a GPU worker.

void* stream();

/// Measures work on the worker's stream by the device's own clock.
class Stopwatch {
 public:
  void start();
  void stop();
  /// Once the work has finished.
  double seconds();

 private:
  [[maybe_unused]] void* start_ = nullptr;
  [[maybe_unused]] void* stop_ = nullptr;
};

}  // namespace starsem::runtime::gpu_backend
