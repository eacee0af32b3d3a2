#pragma once

#include "starsem/fields.hpp"
#include "starsem/operations/update_plain.hpp"
#include "starsem/storage.hpp"

namespace starsem {

inline constexpr int max_solids = 8;
inline constexpr int stiffness_planes = (stiffness_entries + 1) / 2;
/// Of those, for the nine entries with J ≤ 3 or I = J, and for the twelve others.
inline constexpr int orthotropic_planes = 5;
inline constexpr int oblique_planes = 6;

/// A standard linear solid, τ ṙ + r = y ε, integrated exactly for ε linear over a step:
///   r = s + lead · y ε,  and then  s ← decay · s + lag · y ε.
/// The memory variable s so stands for both the last r and the last ε.
template <class Real>
struct LinearSolid {
  Real decay, lead, lag;
  Real fit[4];  ///< y = Σ fit[i] qⁱ⁺¹, with q = 1/Q
};

/// y, for q = 1/Q.
template <class Real, class T>
STARSEM_INLINE T strength(const LinearSolid<Real>& solid, const T& q) {
  return q * (solid.fit[0] + q * (solid.fit[1] + q * (solid.fit[2] + q * solid.fit[3])));
}

/// Takes one memory variable through a step, and its r off the felt strain. `drive` is y ε.
template <class Real, class T>
STARSEM_INLINE void relax(const LinearSolid<Real>& solid, const T& drive, T& memory, T& felt) {
  felt -= memory + solid.lead * drive;
  memory = solid.decay * memory + solid.lag * drive;
}

template <class Real>
struct Relaxation {
  int solids;
  LinearSolid<Real> solid[max_solids];  ///< the slowest first
};

/// Steps in pairs, as docs/equations.md derives them. With b = lag · y/decay and β = b/Σ b, a point
/// keeps S = Σ s, and z = s − β S of every solid but the last. A light step adds ε Σ b to S, and
/// leaves the decay to the full step that follows.
enum class MemoryStep : std::uint8_t { plain, light, full };

/// The sums over the solids are polynomials in q, as y is.
template <class Real>
struct Pairing {
  Real weight[max_solids];  ///< lag/decay
  Real gain[4];             ///< Σ b
  Real lead[4], lag[4];     ///< Σ lead · y and Σ lag · y
};

/// The memory variables of some solids: for each element, `strain_planes` for each of them. Or,
/// where κ has no loss and `xx` is not empty, only the last two of those; `xx` then has d_xx in one
/// plane for each element, solid after solid.
template <class Real, class Stored>
struct MemoryPlanes {
  View<Pair<Stored>> pairs;
  View<Real> xx;
};

/// What only a variant with VariantInfo::takes_packed gets. It moves fewer bytes.
template <class Real, class Stored>
struct PackedArrays {
  /// Unless it is plain, `sum` and `rest` take the place of ForceViscoelastic::memory.
  MemoryStep step = MemoryStep::plain;
  Pairing<Real> pairing{};
  MemoryPlanes<Real, Stored> sum{}, rest{};  ///< S and z
  /// These take the place of `anisotropy`. The second is empty if it would be all zeros.
  View<const Pair<Stored>> orthotropic{}, oblique{};
  /// Only in force_viscoelastic, where each element is straight and isotropic, and has one Q_μ and
  /// no Q_κ. The memory variables then follow the displacement and not the strain: x in `xx`, and y
  /// and z in one plane of pairs. The felt deviator is that of the felt displacement.
  bool holds_displacements = false;
};

/// The internal force of a solid with attenuation, anisotropy or both: impulse −= Δt K u, where
///   σ = κ θ̃ I + 2μ d̃ + c′: ε,  and the *felt* strain is ε̃ = ε − Σ r.
/// It also advances the memory variables, so it runs once per step. storage.hpp explains planes.
///
/// With Stored = Half, the moduli and c′ are in units of their element's `units` (c′ in its κ), and
/// a point's memory variables and saved strain in units of its `range`.
template <class Real, class Stored = Real>
struct ForceViscoelastic {
  static constexpr const char* name =
      is_half<Stored> ? "force_viscoelastic_fp16" : "force_viscoelastic";

  Elements<Real> elements;
  View<const Pair<Stored>> moduli;      ///< the unrelaxed κ and μ, in one plane
  View<const Moduli<Real>> units;       ///< per element
  View<const Pair<Stored>> anisotropy;  ///< c′ in `stiffness_planes`, or empty
  View<const Pair<Stored>> loss;        ///< 1/Q of κ and μ in one plane, if there are solids
  Relaxation<Real> relaxation;
  View<Pair<Stored>> memory;        ///< `strain_planes` for each solid
  View<Real> range;                 ///< in one plane
  View<Pair<Stored>> saved_strain;  ///< if not empty, takes ε̃
  View<Real> saved_range;
  View<const Vec3<Real>> displacement;
  View<Impulse<Real>> impulse;
  Real dt;
  PackedArrays<Real, Stored> packed{};
  Advance<Real, Vec3<Real>> advance{};
};

}  // namespace starsem
