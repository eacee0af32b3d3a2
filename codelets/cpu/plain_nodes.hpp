#pragma once

#include "starsem/operations/update_plain.hpp"

namespace starsem::codelets {

/// Member by member, because a loop that copies whole structs is not vectorised.
template <class Value>
void assign(Value& to, const Value& from) {
  if constexpr (std::is_floating_point_v<Value>) {
    to = from;
  } else {
    to.x = from.x;
    to.y = from.y;
    to.z = from.z;
  }
}

/// One node per lane, in pieces that stay in the cache. Unless it is given tiles, it sweeps
/// backwards, so that it starts on what the force left there.
template <class Real, class Value>
void update_in_lanes(const UpdatePlain<Real, Value>& op);

/// Updates those of some tiles that a force is asked to.
template <class Real, class Value>
void advance_in_lanes(const Advance<Real, Value>& advance, View<const LocalId> tiles);

}  // namespace starsem::codelets
