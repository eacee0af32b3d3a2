// Moves a batch's values between the nodes and the lanes, a row of points at a time.
//
// Along ξ, all points of a row but the first mostly have consecutive nodes, and the first has the
// last node of the lane before. The loops take that for granted, and then mend the *strays*.
#pragma once

#include <cstdint>
#include <vector>

#include "starsem/fields.hpp"

namespace starsem::codelets {

struct Stray {
  std::int16_t point, lane;
  LocalId node;
};

struct NodeRows {
  int degree;
  int count;              ///< of the lanes that hold an element
  const LocalId* starts;  ///< for each row and lane, the first of the consecutive nodes
  View<const Stray> strays;
};

/// Fills `starts` for some elements, and returns their strays. No row reaches node `end`.
std::vector<Stray> find_rows(View<const LocalId> node_of_point, int degree, int lanes, LocalId end,
                             LocalId* starts);

/// `values` are those of a BatchField. A Value is a Real, or a Vec3 of them.
template <class Value, class Real>
void gather(const NodeRows& rows, const Value* field, Real* values);

/// This spoils the `values`. A Sum is a Real, or an Impulse.
template <class Sum, class Real>
void scatter_add(const NodeRows& rows, Real* values, Sum* sums);

}  // namespace starsem::codelets
