// The conditions that the table [boundary] of a case can name. docs/extending.md adds one.
#pragma once

#include <map>

#include "miniapp/case/section.hpp"
#include "miniapp/waves/model/boundary.hpp"

namespace starsem::waves {

/// Reads a list of names of faces. It refuses those that have another condition.
using ReadFaces = std::function<std::set<int>(const io::Entry& list)>;

struct BoundaryType {
  const char* key;
  const char* words;  ///< for messages, as in "zmin is … too"
  /// Is called with the key's value, if the case has the key.
  Boundary (*read)(const io::Entry& value, const ReadFaces& faces_of);
  bool is_list = false;  ///< the value is a list of faces, and by default an empty one
};

/// By their keys.
inline std::map<std::string_view, BoundaryType>& boundary_types() {
  static std::map<std::string_view, BoundaryType> all;
  return all;
}

/// A constant of this type enters a condition in the list.
struct BoundaryRegistration {
  explicit BoundaryRegistration(const BoundaryType& type) noexcept {
    boundary_types().emplace(type.key, type);
  }
};

}  // namespace starsem::waves
