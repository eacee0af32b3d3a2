// A step of a point's memory variables. force_viscoelastic.hpp explains the three kinds.
#pragma once

#include "codelets/waves/force/memory_planes.hpp"

namespace starsem::codelets {

/// Steps may go in pairs if no solid's decay is less. Then Σ b stays below 1.63 Σ y.
inline constexpr double least_paired_decay = 0.25;

template <class Real>
Pairing<Real> pairing_of(const Relaxation<Real>& relaxation) {
  Pairing<Real> pairing{};
  for (int l = 0; l < relaxation.solids; ++l) {
    const LinearSolid<Real>& solid = relaxation.solid[l];
    pairing.weight[l] = solid.lag / solid.decay;
    for (int i = 0; i < 4; ++i) {
      pairing.gain[i] += pairing.weight[l] * solid.fit[i];
      pairing.lead[i] += solid.lead * solid.fit[i];
      pairing.lag[i] += solid.lag * solid.fit[i];
    }
  }
  return pairing;
}

/// Such a polynomial as LinearSolid::fit, over q. That of Σ b is positive even where q is 0.
template <class Real, class T>
STARSEM_INLINE T per_loss(const Real (&fit)[4], const T& q) {
  return fit[0] + q * (fit[1] + q * (fit[2] + q * fit[3]));
}

namespace memory {

/// A number for the trace, and one for the deviator.
template <class T>
struct Factor {
  T bulk, shear;

  STARSEM_INLINE Factor operator*(const Factor& f) const {
    return {bulk * f.bulk, shear * f.shear};
  }
  STARSEM_INLINE Vec3<T> operator*(const Vec3<T>& u) const { return shear * u; }
  STARSEM_INLINE SplitStrain<T> operator*(const SplitStrain<T>& e) const {
    return {{{bulk * e.plane[0].first, shear * e.plane[0].second},
             {shear * e.plane[1].first, shear * e.plane[1].second},
             {shear * e.plane[2].first, shear * e.plane[2].second}}};
  }
};

template <class T, class Number>
STARSEM_INLINE Factor<T> both(const Number& number) {
  return {T{} + number, T{} + number};  // With number − T{}, GCC fills a pack lane by lane.
}

template <class Real, class T>
STARSEM_INLINE Factor<T> per_loss(const Real (&fit)[4], const Factor<T>& q) {
  return {codelets::per_loss(fit, q.bulk), codelets::per_loss(fit, q.shear)};
}

template <class T>
STARSEM_INLINE SplitStrain<T> operator+(const SplitStrain<T>& a, const SplitStrain<T>& b) {
  return {{{a.plane[0].first + b.plane[0].first, a.plane[0].second + b.plane[0].second},
           {a.plane[1].first + b.plane[1].first, a.plane[1].second + b.plane[1].second},
           {a.plane[2].first + b.plane[2].first, a.plane[2].second + b.plane[2].second}}};
}

template <class T>
STARSEM_INLINE SplitStrain<T> operator-(const SplitStrain<T>& a, const SplitStrain<T>& b) {
  return {{{a.plane[0].first - b.plane[0].first, a.plane[0].second - b.plane[0].second},
           {a.plane[1].first - b.plane[1].first, a.plane[1].second - b.plane[1].second},
           {a.plane[2].first - b.plane[2].first, a.plane[2].second - b.plane[2].second}}};
}

template <class T>
STARSEM_INLINE T larger(const T& a, const T& b) {
  return a > b ? a : b;
}

/// Of a comparison of numbers, or of SIMD packs.
template <class Mask>
STARSEM_INLINE bool any(const Mask& mask) {
  if constexpr (std::is_same_v<Mask, bool>) {
    return mask;
  } else {
    auto all = mask[0];
    for (std::size_t lane = 1; lane < sizeof mask / sizeof all; ++lane) all |= mask[lane];
    return all != 0;
  }
}

// Halves are stored in units of their point's *range*. The strain is at most 16384 of those, or 1.5
// times as many in a light step. The range lags behind a falling strain at least as the slowest
// solid does. So no memory variable, sum of them or felt strain overflows.
inline constexpr float least_range = 1e-30F / 16384;
inline constexpr float light_headroom = 1.5F;

template <class Real, class T>
STARSEM_INLINE T range_for(const SplitStrain<T>& strain) {
  T size{};
  for (const Pair<T>& plane : strain.plane) {
    size = larger(larger(size, larger(plane.first, -plane.first)),
                  larger(plane.second, -plane.second));
  }
  return larger(size * (Real{1} / 16384), T{} + Real{least_range});
}

/// Calls visit(l) for l below `count`. That is `Count` if it is known, and then the loop unrolls.
template <int Count, class Visit>
STARSEM_INLINE void for_each_solid(int count, const Visit& visit) {
  if constexpr (Count > 0) {
    STARSEM_UNROLL
    for (int l = 0; l < Count; ++l) visit(l);
  } else {
    for (int l = 0; l < count; ++l) visit(l);
  }
}

/// One point, or one in each SIMD lane. Each kind of step returns the felt strain. In pairs, a
/// displacement may take the strain's place.
template <class Real, class Stored, class Point, class T, class Strain = SplitStrain<T>>
class Stepper {
 public:
  STARSEM_INLINE Stepper(const ForceViscoelastic<Real, Stored>& op, const Point& at)
      : op_(op), at_(at) {
    const Pair<T> loss = at.material(op.loss, 0, 1);
    q_ = {loss.first, loss.second};
    if constexpr (is_half<Stored>) old_range_ = larger(at.load(op.range), T{} + Real{least_range});
  }

  STARSEM_INLINE Strain plain(const Strain& e) {
    follow_range(e);
    const MemoryPlanes<Real, Stored> planes{op_.memory, {}};
    const int solids = op_.relaxation.solids;
    Strain felt = e;
    for (int l = 0; l < solids; ++l) {
      const LinearSolid<Real>& solid = op_.relaxation.solid[l];
      const Strain s = load(planes, l, solids);
      const Strain drive = q_ * per_loss(solid.fit, q_) * e;
      felt = felt - s - both<T>(solid.lead) * drive;
      store(planes, l, solids, both<T>(solid.decay) * s + both<T>(solid.lag) * drive);
    }
    return felt;
  }

  STARSEM_INLINE Strain paired(const Strain& e) {
    return op_.packed.step == MemoryStep::light ? light(e)
           : op_.relaxation.solids == 3         ? full<2>(e)
                                                : full<0>(e);
  }

  /// After a step.
  STARSEM_INLINE void save(const Strain& felt) const {
    if constexpr (is_half<Stored>) at_.store(op_.saved_range, range_);
    store({op_.saved_strain, {}}, 0, 1, felt);
  }

 private:
  STARSEM_INLINE Strain light(const Strain& e) {
    const Strain sum = load(op_.packed.sum, 0, 1);
    keep_range(e);
    store(op_.packed.sum, 0, 1, sum + q_ * per_loss(op_.packed.pairing.gain, q_) * e);
    return e - sum - q_ * per_loss(op_.packed.pairing.lead, q_) * e;
  }

  /// With s = z + β S, the felt strain loses decay · s, and s ← decay² s + decay · b ε. The last
  /// solid, which forgets soonest, has what the others leave of S. If their number `Rest` is given,
  /// all loads are under way before the first store.
  template <int Rest>
  STARSEM_INLINE Strain full(const Strain& e) {
    const PackedArrays<Real, Stored>& packed = op_.packed;
    const int rest = Rest > 0 ? Rest : op_.relaxation.solids - 1;
    const Strain sum = load(packed.sum, 0, 1);
    Strain held[Rest > 0 ? Rest : 1];
    for_each_solid<Rest>(0, [&](int l) { held[l] = load(packed.rest, l, rest); });
    follow_range(e);

    const Factor<T> gain = per_loss(packed.pairing.gain, q_);
    const Factor<T> per_gain{quotient(1.0F, gain.bulk), quotient(1.0F, gain.shear)};
    const auto share = [&](int l) {
      return both<T>(packed.pairing.weight[l]) * per_gain *
             per_loss(op_.relaxation.solid[l].fit, q_);
    };
    const auto rebuilt = [&](int l) {
      return (Rest > 0 ? held[l] : load(packed.rest, l, rest)) + share(l) * sum;
    };
    const Real last = op_.relaxation.solid[rest].decay;
    Strain felt = e - q_ * per_loss(packed.pairing.lead, q_) * e - both<T>(last) * sum;
    Strain new_sum = both<T>(last * last) * sum + q_ * per_loss(packed.pairing.lag, q_) * e;
    for_each_solid<Rest>(rest, [&](int l) {
      const Real decay = op_.relaxation.solid[l].decay;
      const Strain s = rebuilt(l);
      felt = felt - both<T>(decay - last) * s;
      new_sum = new_sum + both<T>(decay * decay - last * last) * s;
    });
    for_each_solid<Rest>(rest, [&](int l) {
      const Real decay = op_.relaxation.solid[l].decay;
      store(packed.rest, l, rest,
            both<T>(decay * decay) * rebuilt(l) +
                share(l) * (both<T>(decay) * q_ * gain * e - new_sum));
    });
    store(packed.sum, 0, 1, new_sum);
    return felt;
  }

  STARSEM_INLINE void follow_range(const Strain& e) {
    if constexpr (is_half<Stored>) {
      const T size = range_for<Real>(e);
      range_ = larger(size, size + op_.relaxation.solid[0].decay * (old_range_ - size));
      at_.store(op_.range, range_);
    }
  }

  /// Only where the strain outgrows the range does a light step change it, and so touch z.
  STARSEM_INLINE void keep_range(const Strain& e) {
    if constexpr (is_half<Stored>) {
      const T size = range_for<Real>(e);
      const auto outgrows = size > Real{light_headroom} * old_range_;
      range_ = outgrows ? size : old_range_;
      if (!any(outgrows)) return;
      const T shrinks = quotient(old_range_, range_);
      const int planes = strain_planes * (op_.relaxation.solids - 1);
      for (int p = 0; p < planes; ++p) {
        const Pair<T> z = at_.load(op_.packed.rest.pairs, p, planes);
        at_.store(op_.packed.rest.pairs, p, planes, Pair<T>{shrinks * z.first, shrinks * z.second});
      }
      at_.store(op_.range, range_);
    }
  }

  /// Of solid l out of `count`.
  STARSEM_INLINE Strain load(const MemoryPlanes<Real, Stored>& planes, int l, int count) const {
    Strain s{};
    load_solid(s, at_, solid_in(planes, op_.packed.sum.xx.size, l, count));
    return is_half<Stored> ? both<T>(old_range_) * s : s;
  }

  STARSEM_INLINE void store(const MemoryPlanes<Real, Stored>& planes, int l, int count,
                            const Strain& value) const {
    store_solid(is_half<Stored> ? both<T>(quotient(1.0F, range_)) * value : value, at_,
                solid_in(planes, op_.packed.sum.xx.size, l, count));
  }

  const ForceViscoelastic<Real, Stored>& op_;
  const Point& at_;
  Factor<T> q_;
  T old_range_{}, range_{};
};

}  // namespace memory

/// Advances a point's memory variables, and returns the felt strain.
template <class Real, class Stored, class Point, class T>
STARSEM_INLINE SplitStrain<T> felt_strain(const ForceViscoelastic<Real, Stored>& op,
                                          const Point& at, const SplitStrain<T>& strain) {
  memory::Stepper<Real, Stored, Point, T> stepper(op, at);
  const SplitStrain<T> felt =
      op.packed.step == MemoryStep::plain ? stepper.plain(strain) : stepper.paired(strain);
  if (!op.saved_strain.empty()) stepper.save(felt);
  return felt;
}

}  // namespace starsem::codelets
