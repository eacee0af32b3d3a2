#pragma once

#include <map>

#include "miniapp/io/files/text_file.hpp"
#include "miniapp/io/tables/par_file_keys.hpp"

namespace starsem::io {

/// Fortran's .true. or .false., which it reads from the first word.
std::optional<bool> switch_in(std::string_view value);

/// The lines `KEY = value` of SPECFEM3D's Par_file, or of its mesher's. Keys go by today's names,
/// in any case.
class ParFile {
 public:
  /// Throws InputError for a key that has two values, and for one that is not known, unless it is
  /// switched off and is no misspelling.
  explicit ParFile(const Path& path, const std::vector<ParFileKeys>& known = par_file_keys);

  bool has(std::string_view key) const { return lines_.contains(lower_case(key)); }
  std::string text(std::string_view key, std::string_view fallback) const;
  /// A key that is left out is off.
  bool is_on(std::string_view key) const;
  double number(std::string_view key, std::string_view fallback = "") const;

  /// Such as "Par_file:7: DT".
  std::string place(std::string_view key) const;
  [[noreturn]] void refuse(std::string_view key, std::string_view reason) const;

 private:
  struct Line {
    std::string value, place;
  };

  void add(const TextFile& file, const std::vector<ParFileKeys>& known);

  std::string name_;
  std::map<std::string, Line> lines_;
};

}  // namespace starsem::io
