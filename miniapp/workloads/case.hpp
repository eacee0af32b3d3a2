// The TOML form of the workloads' cases; docs/workloads.md describes it.
#pragma once

#include "miniapp/io/files.hpp"
#include "miniapp/workloads/solver.hpp"

namespace starsem::workloads {

inline const std::vector<std::string_view> names{"transport", "flow", "fd2d", "icon"};

struct Case {
  std::string workload;
  std::unique_ptr<Problem> problem;
  bool writes_fields = true;
  std::string text;  ///< TOML, with the overrides and defaults filled in
};

/// The text of the file, if it is TOML with the key `workload`.
std::optional<std::string> workload_text(const io::Path& path);

/// `origin` names the text in messages. Each override is the argument of a `--set`.
Case parse_case(std::string_view text, const io::Path& origin,
                const std::vector<std::string>& overrides = {});

}  // namespace starsem::workloads
