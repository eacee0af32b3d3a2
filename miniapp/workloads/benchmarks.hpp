#pragma once

#include <string>
#include <vector>

#include "mesh/partition/box_partition.hpp"

namespace starsem::workloads {

/// The size of a benchmark unless another is asked for. fd2d has only two counts; its third is 1.
struct BenchmarkSize {
  mesh::GridIndex grid;
  int steps;
};

BenchmarkSize default_size(std::string_view workload);

/// For weak scaling: `ranks` parts side by side. The levels of icon stay as they are.
mesh::GridIndex repeated_grid(std::string_view workload, const mesh::GridIndex& part, int ranks);

/// The text of its case. Every field is far from zero everywhere from the start.
std::string benchmark_text(std::string_view workload, const BenchmarkSize& size);

}  // namespace starsem::workloads
