// The rows of `starsem bench --suite`. docs/commands.md describes them.
#pragma once

#include "miniapp/waves/checks/benchmark.hpp"

namespace starsem::waves {

/// The size of the first row.
struct SuiteSize {
  mesh::GridIndex grid;
  int steps;
};

/// How a row differs from `bench elastic`.
struct SuiteRow {
  std::string_view name;
  std::string_view benchmark = "elastic";
  /// Changes the benchmark's case.
  BenchmarkChanges (*changes)(const mesh::GridIndex& grid) = nullptr;
  int degree = 4;  ///< its mesh has about as many nodes as the first row's
  int length = 1;  ///< it takes so many times the first row's steps
  Precision precision = Precision::fp32;
  Storage storage = Storage::native;
  bool is_deterministic = false;
  bool writes_results = false;  ///< as `starsem run` does

  io::Case case_of(const SuiteSize& size) const;
};

/// The others are compared with the first.
const std::vector<SuiteRow>& suite_rows();

/// The rows need so many elements along each axis.
inline constexpr mesh::GlobalId least_suite_side = 4;

}  // namespace starsem::waves
