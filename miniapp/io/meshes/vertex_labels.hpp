#pragma once

#include <fmt/format.h>

#include <unordered_map>

#include "mesh/generators/listing.hpp"
#include "miniapp/io/files/text_file.hpp"

namespace starsem::io {

/// Enters a file's nodes in a listing, and finds them again by their numbers in the file.
/// `File` has refuse(reason).
class VertexLabels {
 public:
  explicit VertexLabels(mesh::Listing& listing) : vertices_(listing.vertices) {}

  template <class File>
  void add(const File& file, std::int64_t label, const mesh::Point& position) {
    if (!(mesh::length(position) < max_coordinate))
      file.refuse(fmt::format("node {} is not within {:g} m", label, max_coordinate));
    if (!of_label_.emplace(label, static_cast<mesh::VertexId>(vertices_.size())).second) {
      file.refuse(fmt::format("node {} is listed twice", label));
    }
    vertices_.push_back(position);
  }

  template <class File>
  mesh::VertexId find(const File& file, std::int64_t label) const {
    const auto found = of_label_.find(label);
    if (found == of_label_.end())
      file.refuse(fmt::format("node {} is missing from the list of nodes", label));
    return found->second;
  }

 private:
  std::vector<mesh::Point>& vertices_;
  std::unordered_map<std::int64_t, mesh::VertexId> of_label_;
};

}  // namespace starsem::io
