// The TOML form of a case; docs/case-file.md describes it.
#pragma once

#include "miniapp/io/case.hpp"
#include "miniapp/io/files.hpp"

namespace starsem::io {

/// `origin` names the text in messages, and its folder is where paths start.
/// Each override is the argument of a `--set`.
Case parse_case(std::string_view text, const Path& origin,
                const std::vector<std::string>& overrides = {});

/// A folder with DATA/Par_file.
bool is_specfem_case(const Path& path);

/// From a TOML file, or from such a folder.
Case read_case(const Path& path, const std::vector<std::string>& overrides = {});

/// A case file that repeats the run exactly.
std::string resolved_case(const Case& input, const waves::TimeAxis& axis);

}  // namespace starsem::io
