// Extrapolation of an explicit term f from its last three values:
//   f ← scale (e₁ f + e₂ previous + e₃ oldest),  oldest ← the incoming f.
// The caller then swaps the roles of `previous` and `oldest`, which spares a copy.
#pragma once

#include "starsem/fields.hpp"
#include "starsem/storage.hpp"

namespace starsem {

template <class Real>
struct Extrapolation {
  Real e1, e2, e3, scale;
};

template <class Real>
struct MakeextVector {
  static constexpr const char* name = "makeext_vector";

  Extrapolation<Real> weights;
  View<Impulse<Real>> value;
  View<const Vec3<Real>> previous;
  View<Vec3<Real>> oldest;
};

/// A vector as 2^exponent times three binary16 numbers.
struct alignas(8) HalfVec3 {
  Half x, y, z, exponent;
};

template <class Real>
struct MakeextVectorFp16 {
  static constexpr const char* name = "makeext_vector_fp16";

  Extrapolation<Real> weights;
  View<Impulse<Real>> value;
  View<const HalfVec3> previous;
  View<HalfVec3> oldest;
};

/// The arrays start on 16-byte boundaries.
template <class Real>
struct MakeextScalar {
  static constexpr const char* name = "makeext_scalar";

  Extrapolation<Real> weights;
  View<Real> value;
  View<const Real> previous;
  View<Real> oldest;
};

}  // namespace starsem
