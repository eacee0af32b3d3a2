// The TOML form of the workloads' cases; docs/workloads.md describes it.
#pragma once

#include "miniapp/case/document.hpp"
#include "miniapp/io/files/input_files.hpp"
#include "miniapp/workloads/solver.hpp"

namespace starsem::workloads {

inline const std::vector<std::string_view> names{"transport", "flow", "fd2d", "icon"};

struct Case {
  std::string workload;
  std::unique_ptr<Problem> problem;
  bool writes_fields = true;
  std::string text;  ///< TOML, with the overrides and defaults filled in
  io::InputFiles files;
};

/// The one of `names` that a document gives as its `workload`.
std::string workload_of(io::Document& document);

Case read_case(io::Document document);

}  // namespace starsem::workloads
