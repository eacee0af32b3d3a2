// Every key that a release of SPECFEM3D has had in its Par_file, and what becomes of it.
// docs/specfem.md has the same lists.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace starsem::io {

enum class Treatment : std::uint8_t {
  honoured,   ///< translate_par_file follows it, or refuses the values that it cannot follow
  harmless,   ///< cannot change a result
  unwritten,  ///< a switch that asks for files which are not written
  refused,    ///< a switch for something that StarSEM lacks
};

struct ParFileKeys {
  Treatment treatment;
  std::vector<std::string_view> names;
  std::string_view advice{};  ///< for a user who switches one on
};

extern const std::vector<ParFileKeys> par_file_keys;

/// Each former name of a key, with today's.
extern const std::vector<std::pair<std::string_view, std::string_view>> renamed_par_file_keys;

}  // namespace starsem::io
