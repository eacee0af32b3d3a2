// The workloads that a case can name; docs/workloads.md describes their cases.
#pragma once

#include "mesh/partition/box_partition.hpp"
#include "miniapp/case/document.hpp"
#include "miniapp/workloads/workload.hpp"

namespace starsem::workloads {

/// A workload in two dimensions has 1 as its third count.
struct BenchmarkSize {
  mesh::GridIndex grid;
  int steps;
};

struct WorkloadType {
  std::string name;
  std::unique_ptr<Workload> (*read)(io::Document& document);
  bool stores_halves = false;  ///< with --storage fp16

  BenchmarkSize benchmark_size;  ///< unless another is asked for
  /// Its case, less `workload` and `time.steps`. Every field is far from zero from the start.
  std::string (*benchmark_text)(const mesh::GridIndex& grid);
  /// For weak scaling: `ranks` parts side by side.
  mesh::GridIndex (*repeated)(mesh::GridIndex part, int ranks);
};

/// A constant of this type, in a workload's own folder, makes the workload known.
struct Registration {
  explicit Registration(const WorkloadType& type);
};

/// In alphabetical order.
std::vector<std::string_view> names();
/// Takes one of those.
const WorkloadType& type_named(std::string_view name);
/// The one that a document gives as its `workload`.
std::string workload_of(io::Document& document);

std::unique_ptr<Workload> read_workload(io::Document document);

}  // namespace starsem::workloads
