#pragma once

#include <functional>

#include "mesh/geometry/mesh.hpp"
#include "miniapp/case/section.hpp"

namespace starsem::workloads {

using mesh::Point;

/// A function of position, time and level. Each thread needs a copy of its own.
struct Formula {
  std::function<double(const Point& x, double time, int level)> at{};  ///< empty for zero
  bool is_steady = true;
  std::string place{};  ///< for messages

  double operator()(const Point& x, double time = 0, int level = 0) const {
    return at ? at(x, time, level) : 0;
  }
};

/// A number, or an expression in quotes of some of the variables x, y, z, t and level.
/// The formula throws InputError where its value is not finite.
Formula read_formula(const io::Entry& entry, const io::Words& variables);

inline std::array<Formula, 3> read_formulas(const io::Entry& list, const io::Words& variables) {
  const auto item = [&](int axis) { return read_formula(list.list(3)[axis], variables); };
  return {item(0), item(1), item(2)};
}

}  // namespace starsem::workloads
