#pragma once

#include "codelets/elements/streaming.hpp"
#include "starsem/fields.hpp"

namespace starsem::codelets {

/// Reads and writes a run's arrays in planes at one point, in the type of the arithmetic.
template <class Real>
struct OnePoint {
  PointInRun at;

  template <class Item>
  STARSEM_INLINE Pair<Real> load(View<Item> array, int plane, int planes) const {
    Item& item = array[at.index(plane, planes)];
    // What is written back must stay in the cache until then.
    const auto pair = std::is_const_v<Item> ? read_once(item) : item;
    return {pair.first, pair.second};
  }

  /// The same, for an array that many elements have alike at all their points.
  template <class Item>
  STARSEM_INLINE Pair<Real> material(View<const Item> array, int plane, int planes) const {
    return load(array, plane, planes);
  }

  template <class Stored>
  STARSEM_INLINE void store(View<Pair<Stored>> array, int plane, int planes,
                            const Pair<Real>& pair) const {
    write_once(array[at.index(plane, planes)],
               Pair<Stored>{Stored(pair.first), Stored(pair.second)});
  }

  STARSEM_INLINE Real load(View<const Real> array) const { return array[at.index(0, 1)]; }
  STARSEM_INLINE void store(View<Real> array, Real value) const {
    write_once(array[at.index(0, 1)], value);
  }
  STARSEM_INLINE Moduli<Real> unit(View<const Moduli<Real>> units) const {
    return units[at.element];
  }
};

/// The same, but that it drops what is stored.
template <class Real>
struct UnwrittenPoint : OnePoint<Real> {
  template <class... Arguments>
  STARSEM_INLINE void store(const Arguments&... /*arguments*/) const {}
};

}  // namespace starsem::codelets
