#pragma once

#include "codelets/elements/force.hpp"
#include "codelets/elements/one_point.hpp"
#include "codelets/elements/strain.hpp"
#include "starsem/operations/force_viscoelastic.hpp"

namespace starsem::codelets {

/// A point's range bounds its strain, and lags behind a falling one as its slowest solid does.
/// So it bounds the memory variables too, twice it bounds the felt strain, and no half overflows.
/// It is kept as the value of a stored 1.
template <class Real, class T>
STARSEM_INLINE T next_range(const T& range, const SplitStrain<T>& strain,
                            const LinearSolid<Real>& slowest) {
  const auto larger = [](const T& a, const T& b) { return a > b ? a : b; };
  T size = T{} + Real{1e-30F};
  for (const Pair<T>& plane : strain.plane) {
    size = larger(larger(size, larger(plane.first, -plane.first)),
                  larger(plane.second, -plane.second));
  }
  size *= Real{1} / 16384;
  return larger(size, size + slowest.decay * (range - size));
}

/// Advances a point's memory variables, and returns the felt strain. If the number of `Solids` is
/// given, all loads are under way before the first store.
template <int Solids, class Real, class Stored, class Point, class T>
STARSEM_INLINE SplitStrain<T> felt_strain(const ForceViscoelastic<Real, Stored>& op,
                                          const Point& at, const SplitStrain<T>& strain) {
  constexpr int at_once = Solids > 0 ? Solids : 1;
  const int solids = Solids > 0 ? Solids : op.relaxation.solids;
  const Pair<T> loss = at.material(op.loss, 0, 1);
  const T old_range = is_half<Stored> ? at.load(op.range) : T{} + 1;
  const T range =
      is_half<Stored> ? next_range(old_range, strain, op.relaxation.solid[0]) : old_range;
  const auto times = [](const T& f, const Pair<T>& p) {
    return Pair<T>{f * p.first, f * p.second};
  };

  SplitStrain<T> felt = strain;
  for (int first = 0; first < solids; first += at_once) {
    Pair<T> memory[at_once * strain_planes];
    STARSEM_UNROLL
    for (int i = 0; i < at_once * strain_planes; ++i) {
      memory[i] =
          times(old_range, at.load(op.memory, strain_planes * first + i, strain_planes * solids));
    }
    STARSEM_UNROLL
    for (int i = 0; i < at_once * strain_planes; ++i) {
      const LinearSolid<Real>& solid = op.relaxation.solid[first + i / strain_planes];
      const int p = i % strain_planes;
      const Pair<T>& e = strain.plane[p];
      relax(solid, strength(solid, p == 0 ? loss.first : loss.second) * e.first, memory[i].first,
            felt.plane[p].first);
      relax(solid, strength(solid, loss.second) * e.second, memory[i].second, felt.plane[p].second);
      at.store(op.memory, strain_planes * first + i, strain_planes * solids,
               times(quotient(1.0F, range), memory[i]));
    }
  }
  if (is_half<Stored>) at.store(op.range, range);
  if (op.saved_strain.empty()) return felt;
  if (is_half<Stored>) at.store(op.saved_range, range);
  for (int p = 0; p < strain_planes; ++p)
    at.store(op.saved_strain, p, strain_planes, times(quotient(1.0F, range), felt.plane[p]));
  return felt;
}

/// σ_I = Σ_J c′_IJ e_J.
template <class Stored, class Point, class T>
STARSEM_INLINE Sym3<T> anisotropic_stress(View<const Pair<Stored>> stiffness, const Point& at,
                                          const Sym3<T>& e) {
  Sym3<T> stress{};
  Pair<T> entries{};
  int entry = 0;
  STARSEM_UNROLL
  for (int i = 0; i < 6; ++i) {
    STARSEM_UNROLL
    for (int j = i; j < 6; ++j, ++entry) {
      if (entry % 2 == 0) entries = at.material(stiffness, entry / 2, stiffness_planes);
      const T c = entry % 2 == 0 ? entries.first : entries.second;
      stress[i] += c * e[j];
      if (j > i) stress[j] += c * e[i];
    }
  }
  return stress;
}

/// weight · σ. `at` reads and writes the arrays at one point, or at one in each SIMD lane.
template <int Solids = 0, class Real, class Stored, class Point, class T>
STARSEM_INLINE Sym3<T> viscoelastic_stress(const ForceViscoelastic<Real, Stored>& op,
                                           const Point& at, const SplitStrain<T>& strain,
                                           Real weight) {
  Moduli<T> unit{T{} + weight, T{} + weight};
  if constexpr (is_half<Stored>) {
    const Moduli<T> own = at.unit(op.units);
    unit = {weight * own.kappa, weight * own.mu};
  }
  const Pair<T> moduli = at.material(op.moduli, 0, 1);
  const SplitStrain<T> felt =
      Solids > 0 || op.relaxation.solids > 0 ? felt_strain<Solids>(op, at, strain) : strain;
  Sym3<T> stress = (2 * unit.mu * moduli.second) * felt.deviator();
  for (int i = 0; i < 3; ++i) stress[i] += unit.kappa * moduli.first * felt.trace();
  if (!op.anisotropy.empty()) {
    stress = stress + unit.kappa * anisotropic_stress(op.anisotropy, at, strain.engineering());
  }
  return stress;
}

/// The tuned variants pass strains and stresses in the places of two vectors.
template <class T>
struct VectorPair {
  Vec3<T> a, b;

  STARSEM_INLINE static VectorPair of(const SplitStrain<T>& e) {
    return {{e.plane[0].first, e.plane[0].second, e.plane[1].first},
            {e.plane[1].second, e.plane[2].first, e.plane[2].second}};
  }
  STARSEM_INLINE static VectorPair of(const Sym3<T>& s) {
    return {{s.xx, s.yy, s.zz}, {s.yz, s.xz, s.xy}};
  }
  STARSEM_INLINE SplitStrain<T> strain() const { return {{{a.x, a.y}, {a.z, b.x}, {b.y, b.z}}}; }
  STARSEM_INLINE Sym3<T> stress() const { return {a.x, a.y, a.z, b.x, b.y, b.z}; }
};

template <class Real, class Stored>
struct Law<ForceViscoelastic<Real, Stored>> : SolidLaw<Real> {
  using Operation = ForceViscoelastic<Real, Stored>;
  static constexpr bool has_direct_term = false;

  template <class Point, class T>
  STARSEM_INLINE static Forcing<Vec3<T>> forcing(const Operation& op, const Point& at,
                                                 const Metric<T>& m, const Frame<T>& du,
                                                 const Vec3<T>& /*u*/, Real weight) {
    const SplitStrain<T> strain = split_strain<Real>(m, du);
    return {flux_of(m, op.relaxation.solids == 3 ? viscoelastic_stress<3>(op, at, strain, weight)
                                                 : viscoelastic_stress<0>(op, at, strain, weight)),
            {}};
  }

  template <class Visit>
  STARSEM_INLINE static void for_each_array(const Operation& op, const Visit& visit) {
    visit(op.moduli, 1, true);
    visit(op.loss, 1, true);
    visit(op.anisotropy, stiffness_planes, true);
    visit(op.memory, strain_planes * op.relaxation.solids, false);
    visit(op.range, 1, false);
  }
};

}  // namespace starsem::codelets
