#pragma once

#include "starsem/fields.hpp"
#include "starsem/storage.hpp"

namespace starsem {

/// The strain at the points of a run of elements.
template <class Real>
struct Strain {
  static constexpr const char* name = "strain";

  Elements<Real> elements;
  View<const Vec3<Real>> displacement;
  View<Pair<Real>> strain;  ///< in `strain_planes`
};

}  // namespace starsem
