// Where a point's memory variables lie; see MemoryPlanes.
#pragma once

#include "codelets/elements/strain.hpp"
#include "starsem/operations/force_viscoelastic.hpp"

namespace starsem::codelets {

/// Those of solid l out of `count`.
template <class Real, class Stored>
struct SolidPlanes {
  View<Pair<Stored>> pairs;
  View<Real> xx;
  bool has_trace;
  int l, count;
};

/// One solid has `xx_size` numbers in `xx`, if that is used.
template <class Real, class Stored>
STARSEM_INLINE SolidPlanes<Real, Stored> solid_in(const MemoryPlanes<Real, Stored>& planes,
                                                  std::size_t xx_size, int l, int count) {
  return {planes.pairs, planes.xx.slice(l * xx_size, xx_size), is_half<Stored> || planes.xx.empty(),
          l, count};
}

template <class T, class Point, class Real, class Stored>
STARSEM_INLINE void load_solid(SplitStrain<T>& s, const Point& at,
                               const SolidPlanes<Real, Stored>& own) {
  const int n = own.has_trace ? strain_planes : strain_planes - 1;
  if (own.has_trace) {
    s.plane[0] = at.load(own.pairs, n * own.l, n * own.count);
  } else {
    s.plane[0].second = at.load(own.xx);
  }
  s.plane[1] = at.load(own.pairs, n * own.l + n - 2, n * own.count);
  s.plane[2] = at.load(own.pairs, n * own.l + n - 1, n * own.count);
}

template <class T, class Point, class Real, class Stored>
STARSEM_INLINE void store_solid(const SplitStrain<T>& s, const Point& at,
                                const SolidPlanes<Real, Stored>& own) {
  const int n = own.has_trace ? strain_planes : strain_planes - 1;
  if (own.has_trace) {
    at.store(own.pairs, n * own.l, n * own.count, s.plane[0]);
  } else {
    at.store(own.xx, s.plane[0].second);
  }
  at.store(own.pairs, n * own.l + n - 2, n * own.count, s.plane[1]);
  at.store(own.pairs, n * own.l + n - 1, n * own.count, s.plane[2]);
}

template <class T, class Point, class Real>
STARSEM_INLINE void load_solid(Vec3<T>& u, const Point& at, const SolidPlanes<Real, Real>& own) {
  const Pair<T> yz = at.load(own.pairs, own.l, own.count);
  u.x = at.load(own.xx);
  u.y = yz.first;
  u.z = yz.second;
}

template <class T, class Point, class Real>
STARSEM_INLINE void store_solid(const Vec3<T>& u, const Point& at,
                                const SolidPlanes<Real, Real>& own) {
  at.store(own.xx, u.x);
  at.store(own.pairs, own.l, own.count, Pair<T>{u.y, u.z});
}

/// As Law::for_each_array, for those of the memory variables that the step uses.
template <class Real, class Stored, class Visit>
STARSEM_INLINE void for_each_memory_array(const ForceViscoelastic<Real, Stored>& op,
                                          const Visit& visit) {
  const PackedArrays<Real, Stored>& packed = op.packed;
  const std::size_t xx_size = is_half<Stored> ? 0 : packed.sum.xx.size;
  const int planes = xx_size == 0 ? strain_planes : packed.holds_displacements ? 1 : 2;
  if constexpr (is_half<Stored>) visit(op.range, 1, false);
  if (packed.step == MemoryStep::plain) {
    visit(op.memory, planes * op.relaxation.solids, false);
    return;
  }
  visit(packed.sum.pairs, planes, false);
  if (xx_size > 0) visit(packed.sum.xx, 1, false);
  if (packed.step == MemoryStep::light) return;
  visit(packed.rest.pairs, planes * (op.relaxation.solids - 1), false);
  for (int l = 0; xx_size > 0 && l < op.relaxation.solids - 1; ++l)
    visit(packed.rest.xx.slice(l * xx_size, xx_size), 1, false);
}

}  // namespace starsem::codelets
