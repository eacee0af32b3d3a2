// A field at the points of a *batch*, which has one element in each SIMD lane, and its derivatives.
#pragma once

#include "codelets/cpu/lookahead.hpp"
#include "codelets/cpu/simd.hpp"
#include "starsem/tensor.hpp"

namespace starsem::codelets {

/// Each array has a pack for each component of each point, and room for whole packs of points.
/// A *level* is the points with one ζ. Nothing here depends on a law, so it is compiled once.
template <class Real>
class BatchField {
 public:
  /// Unless it `keeps_values`, the derivative along η takes their place. A thread may hold two
  /// fields, in `slot` 0 and 1.
  BatchField(int degree, int components, bool keeps_values, int slot = 0);

  Real *values, *xi, *eta, *zeta;
  /// While it works, it prefetches so many bytes of this for each line of points.
  Lookahead ahead;
  std::size_t bytes_per_line = 0;

  /// First this, and then the levels, a few at a time. Their `xi` starts at the first of them.
  void differentiate_zeta();
  void differentiate_levels(int first, int count);
  void differentiate();

  /// The transposes, in the reverse order, turn fluxes into a force in `values`. Values that were
  /// kept are added to.
  void integrate_levels(int first, int count);
  void integrate_zeta();
  void integrate();

  /// Copies the points from `first` on, as many as a pack has lanes, from one of the arrays to a
  /// pack for each component of each element. Lane l gets point_of_lane(l).
  void to_points(Real* array, int first, Real* by_element) const;
  void from_points(const Real* by_element, int first, Real* array) const;

  using Sweep = void (*)(const Real* from, Real* to, int stride, int lines, Stream ahead);
  struct Sweeps {
    Sweep derivative, transpose, added_transpose;
  };

 private:
  void sweep(Sweep function, const Real* from, Real* to, int stride, int levels);

  int n_, components_, level_reals_;
  Sweeps sweeps_;
};

/// Member by member, since a copy of a whole vector of packs would go through memory.
template <class Value>
STARSEM_INLINE Directions<Value> directions(const Value& xi, const Value& eta, const Value& zeta) {
  if constexpr (components_of<Value> == 3) {
    return {{xi.x, xi.y, xi.z}, {eta.x, eta.y, eta.z}, {zeta.x, zeta.y, zeta.z}};
  } else {
    return {xi, eta, zeta};
  }
}

/// Where packs hold adjacent points, this order lets pairs be unzipped within groups of lanes.
constexpr int point_of_lane(int lane, int lanes, int group) {
  const int half = group / 2;
  return lane / group * half + lane % half + lane % group / half * (lanes / 2);
}

constexpr int lane_of_point(int point, int lanes, int group) {
  const int half = group / 2;
  return point % (lanes / 2) / half * group + point % half + point / (lanes / 2) * half;
}

}  // namespace starsem::codelets
