// The benchmarks of the workloads, by name; see WorkloadType.
#pragma once

#include <fmt/format.h>

#include "miniapp/workloads/registry.hpp"

namespace starsem::workloads {

inline BenchmarkSize default_size(std::string_view workload) {
  return type_named(workload).benchmark_size;
}

inline mesh::GridIndex repeated_grid(std::string_view workload, const mesh::GridIndex& part,
                                     int ranks) {
  return type_named(workload).repeated(part, ranks);
}

inline std::string benchmark_text(std::string_view workload, const BenchmarkSize& size) {
  return fmt::format("workload = \"{}\"\ntime.steps = {}\n{}", workload, size.steps,
                     type_named(workload).benchmark_text(size.grid));
}

}  // namespace starsem::workloads
