// What the case files of all workloads have in common.
#pragma once

#include "miniapp/case/section.hpp"
#include "miniapp/io/files/files.hpp"

namespace starsem::io {

/// A case that is parsed, and has its overrides and its format, but is not yet read.
struct Document {
  toml::table table;
  Path origin;  ///< for messages
  Path folder;  ///< where paths start
  std::vector<std::string> warnings{};

  /// It is then not a case of waves in 3D.
  bool names_workload() const { return table.contains("workload"); }
  Entry root() { return {table, origin.string(), ""}; }
  /// One of its top-level keys, which it must have.
  Entry operator[](const char* key) { return {table.at(key), origin.string(), key}; }
  /// With the defaults that have been filled in.
  std::string text() const;
};

/// `origin` names the text in messages, and its folder is where paths start.
/// Each override is the argument of a `--set`.
Document parse_document(std::string_view text, const Path& origin,
                        const std::vector<std::string>& overrides = {});

/// From a TOML file, or from a SPECFEM3D directory.
Document read_document(const Path& path, const std::vector<std::string>& overrides = {});

/// A folder with DATA/Par_file.
bool is_specfem_case(const Path& path);

inline constexpr std::size_t max_case_bytes = 64 << 20;

}  // namespace starsem::io
