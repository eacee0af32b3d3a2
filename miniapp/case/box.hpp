// Points and boxes, as the cases of several workloads give them.
#pragma once

#include <fmt/format.h>

#include "mesh/generators/box.hpp"
#include "miniapp/case/section.hpp"
#include "miniapp/io/files/text_file.hpp"

namespace starsem::io {

inline constexpr int max_elements_per_axis = 100'000;

inline mesh::Point point_of(const Entry& entry) {
  const std::vector<Entry> items = entry.list(3);
  return {items[0].number(), items[1].number(), items[2].number()};
}

/// The keys `origin`, `size` and `elements`.
inline mesh::Box read_box(const Section& section) {
  mesh::Box box;
  box.origin = point_of(section.get("origin", toml::array{0, 0, 0}));
  for (int axis = 0; axis < 3; ++axis) {
    box.size[axis] = section["size"].list(3)[axis].positive();
    box.elements[axis] = section["elements"].list(3)[axis].integer(1, max_elements_per_axis);
  }
  if (mesh::length(box.origin) + mesh::length(box.size) > max_coordinate)
    section.refuse(fmt::format("the box is not within {:g} m", max_coordinate));
  return box;
}

}  // namespace starsem::io
