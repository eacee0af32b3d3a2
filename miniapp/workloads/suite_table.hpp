// The table of `starsem bench --suite`, for people and as suite.json.
#pragma once

#include "miniapp/workloads/summary.hpp"

namespace starsem::workloads {

struct SuiteResult {
  std::string name;
  std::optional<Summary> summary{};  ///< if its steps came to an end
  int degree = 0;
  double seconds_outside_loop = 0;  ///< to read the case, set it up and write its results
  std::string failure{};            ///< empty if it ran, and passed its check
};

std::string suite_heading();
/// Of the last row. The first is the one that it is compared with.
std::string suite_line(std::span<const SuiteResult> rows);
std::string suite_json(std::span<const SuiteResult> rows);

}  // namespace starsem::workloads
