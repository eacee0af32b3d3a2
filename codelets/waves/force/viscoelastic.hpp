#pragma once

#include "codelets/elements/force.hpp"
#include "codelets/elements/one_point.hpp"
#include "codelets/waves/force/shear_loss.hpp"

namespace starsem::codelets {

/// The entries of c′ that an array holds, row by row.
enum class Entries : std::uint8_t { all, orthotropic, oblique };

STARSEM_INLINE constexpr bool holds(Entries entries, int i, int j) {
  return entries == Entries::all || (j < 3 || i == j) == (entries == Entries::orthotropic);
}

STARSEM_INLINE constexpr int planes_for(Entries entries) {
  return entries == Entries::all           ? stiffness_planes
         : entries == Entries::orthotropic ? orthotropic_planes
                                           : oblique_planes;
}

/// σ_I += Σ_J c′_IJ e_J, unless the array is empty.
template <Entries Held, class Stored, class Point, class T>
STARSEM_INLINE void add_anisotropy(Sym3<T>& stress, View<const Pair<Stored>> stiffness,
                                   const Point& at, const Sym3<T>& e) {
  if (stiffness.empty()) return;
  Pair<T> entries{};
  int entry = 0;
  STARSEM_UNROLL
  for (int i = 0; i < 6; ++i) {
    STARSEM_UNROLL
    for (int j = i; j < 6; ++j) {
      if (!holds(Held, i, j)) continue;
      if (entry % 2 == 0) entries = at.material(stiffness, entry / 2, planes_for(Held));
      const T c = entry++ % 2 == 0 ? entries.first : entries.second;
      stress[i] += c * e[j];
      if (j > i) stress[j] += c * e[i];
    }
  }
}

/// weight · σ. `at` reads and writes the arrays at one point, or at one in each SIMD lane.
template <class Real, class Stored, class Point, class T>
STARSEM_INLINE Sym3<T> viscoelastic_stress(const ForceViscoelastic<Real, Stored>& op,
                                           const Point& at, const SplitStrain<T>& strain,
                                           Real weight) {
  Moduli<T> unit{T{} + weight, T{} + weight};
  if constexpr (is_half<Stored>) {
    const Moduli<T> own = at.unit(op.units);
    unit = {weight * own.kappa, weight * own.mu};
  }
  const Pair<T> moduli = at.material(op.moduli, 0, 1);
  const SplitStrain<T> felt = op.relaxation.solids > 0 ? felt_strain(op, at, strain) : strain;
  Sym3<T> stress = (2 * unit.mu * moduli.second) * felt.deviator();
  for (int i = 0; i < 3; ++i) stress[i] += unit.kappa * moduli.first * felt.trace();
  if (!op.anisotropy.empty() || !op.packed.orthotropic.empty()) {
    const Sym3<T> e = unit.kappa * strain.engineering();
    add_anisotropy<Entries::all>(stress, op.anisotropy, at, e);
    add_anisotropy<Entries::orthotropic>(stress, op.packed.orthotropic, at, e);
    add_anisotropy<Entries::oblique>(stress, op.packed.oblique, at, e);
  }
  return stress;
}

template <class Real, class Stored>
struct Law<ForceViscoelastic<Real, Stored>> : SolidLaw<Real> {
  using Operation = ForceViscoelastic<Real, Stored>;
  static constexpr bool has_direct_term = false;

  template <class Point, class T>
  STARSEM_INLINE static Forcing<Vec3<T>> forcing(const Operation& op, const Point& at,
                                                 const Metric<T>& m, const Frame<T>& du,
                                                 const Vec3<T>& /*u*/, Real weight) {
    return {flux_of(m, viscoelastic_stress(op, at, split_strain<Real>(m, du), weight)), Vec3<T>{}};
  }

  template <class Visit>
  STARSEM_INLINE static void for_each_array(const Operation& op, const Visit& visit) {
    visit(op.moduli, 1, true);
    visit(op.loss, 1, true);
    visit(op.anisotropy, stiffness_planes, true);
    visit(op.packed.orthotropic, orthotropic_planes, true);
    visit(op.packed.oblique, oblique_planes, true);
    for_each_memory_array(op, visit);
  }
};

}  // namespace starsem::codelets
