// The laws of a perfectly matched layer. In FP32, a point of a solid moves 68 B for its first
// stretched axis and 76 B for each other one, and a point of a fluid 28 B for each.
#pragma once

#include "codelets/waves/force/viscoelastic.hpp"
#include "codelets/waves/pml/factor.hpp"

namespace starsem::codelets {

template <class Real, class Visit>
STARSEM_INLINE void for_each_array(const Stretch<Real>& stretch, int planes, const Visit& visit) {
  STARSEM_UNROLL
  for (int a = 0; a < 3; ++a) {
    visit(stretch.axis[a].damping, 1, false);
    visit(stretch.axis[a].pairs, planes, false);
    visit(stretch.axis[a].single, 1, false);
  }
}

/// One axis at one point of a solid. All its loads come before any store, so that they overlap.
template <int A, class Real, class T>
class SolidAxis {
 public:
  template <class Point>
  STARSEM_INLINE SolidAxis(const Stretch<Real>& stretch, const Point& at) : stretch_(stretch) {
    if (arrays().pairs.empty()) return;
    damping_ = at.load(arrays().damping);
    STARSEM_UNROLL
    for (int plane = 0; plane < solid_stretch_planes; ++plane)
      pairs_[plane] = at.load(arrays().pairs, plane, solid_stretch_planes);
    if (!arrays().single.empty()) single_ = at.load(View<const Real>(arrays().single));
  }

  /// Gets ∂u/∂x_a.
  STARSEM_INLINE void divide(Vec3<T>& slope) {
    if (arrays().pairs.empty()) return;
    const StretchFactor<Real, T> s(stretch_.convolution, A, damping_);
    s.divide(slope.x, pairs_[0].first);
    s.divide(slope.y, pairs_[0].second);
    s.divide(slope.z, pairs_[1].first);
  }

  /// Gets the fluxes along the two other axes, and stores the memory variables.
  template <class Point>
  STARSEM_INLINE void multiply(Vec3<T>& along_b, Vec3<T>& along_c, const Point& at) {
    if (arrays().pairs.empty()) return;
    const StretchFactor<Real, T> s(stretch_.convolution, A, damping_);
    s.multiply(along_b[c], pairs_[1].second);
    s.multiply(along_b[A], pairs_[2].first);
    s.multiply(along_c[A], pairs_[2].second);
    s.multiply(along_b[b], pairs_[3].first);
    s.multiply(along_c[c], pairs_[3].second);
    STARSEM_UNROLL
    for (int plane = 0; plane < solid_stretch_planes; ++plane)
      at.store(arrays().pairs, plane, solid_stretch_planes, pairs_[plane]);
    if (arrays().single.empty()) {
      along_c[b] = along_b[c];
    } else {
      s.multiply(along_c[b], single_);
      at.store(arrays().single, single_);
    }
  }

 private:
  static constexpr int b = (A + 1) % 3, c = (A + 2) % 3;

  STARSEM_INLINE const StretchedAxis<Real>& arrays() const { return stretch_.axis[A]; }

  const Stretch<Real>& stretch_;
  T damping_{}, single_{};
  Pair<T> pairs_[solid_stretch_planes]{};
};

template <class Real>
struct Law<ForcePmlSolid<Real>> : SolidLaw<Real> {
  static constexpr bool has_direct_term = false;

  template <class Point, class T>
  STARSEM_INLINE static Forcing<Vec3<T>> forcing(const ForcePmlSolid<Real>& op, const Point& at,
                                                 const Metric<T>& m, const Frame<T>& du,
                                                 const Vec3<T>& /*u*/, Real weight) {
    SolidAxis<0, Real, T> x(op.stretch, at);
    SolidAxis<1, Real, T> y(op.stretch, at);
    SolidAxis<2, Real, T> z(op.stretch, at);
    const Frame<T>& c = m.cofactor;
    const T inverse = quotient(Real{1}, m.jacobian);
    Vec3<T> dx = inverse * (c.xi.x * du.xi + c.eta.x * du.eta + c.zeta.x * du.zeta);
    Vec3<T> dy = inverse * (c.xi.y * du.xi + c.eta.y * du.eta + c.zeta.y * du.zeta);
    Vec3<T> dz = inverse * (c.xi.z * du.xi + c.eta.z * du.eta + c.zeta.z * du.zeta);
    x.divide(dx);
    y.divide(dy);
    z.divide(dz);

    const Sym3<T> strain{dx.x, dy.y, dz.z, (dy.z + dz.y) / 2, (dx.z + dz.x) / 2, (dx.y + dy.x) / 2};
    // The weight comes last, because the loops differ in it, and must share the memory variables.
    const Sym3<T> stress = viscoelastic_stress(op, at, split(strain, Real(1.0 / 3)), Real{1});
    Vec3<T> tx{stress.xx, stress.xy, stress.xz};
    Vec3<T> ty{stress.xy, stress.yy, stress.yz};
    Vec3<T> tz{stress.xz, stress.yz, stress.zz};
    x.multiply(ty, tz, at);
    y.multiply(tz, tx, at);
    z.multiply(tx, ty, at);
    return {{weight * (c.xi.x * tx + c.xi.y * ty + c.xi.z * tz),
             weight * (c.eta.x * tx + c.eta.y * ty + c.eta.z * tz),
             weight * (c.zeta.x * tx + c.zeta.y * ty + c.zeta.z * tz)},
            Vec3<T>{}};
  }

  template <class Visit>
  STARSEM_INLINE static void for_each_array(const ForcePmlSolid<Real>& op, const Visit& visit) {
    Law<ForceViscoelastic<Real>>::for_each_array(op, visit);
    codelets::for_each_array(op.stretch, solid_stretch_planes, visit);
  }
};

template <class Real>
struct Law<ForcePmlFluid<Real>> : FluidLaw<Real> {
  static constexpr bool has_direct_term = false;

  template <class Point, class T>
  STARSEM_INLINE static Forcing<T> forcing(const ForcePmlFluid<Real>& op, const Point& at,
                                           const Metric<T>& m, const Directions<T>& d,
                                           const T& /*potential*/, Real weight) {
    Vec3<T> flux =
        quotient(at.load(op.inverse_density), m.jacobian) * scaled_gradient(m, d.xi, d.eta, d.zeta);
    stretch(op.stretch, 0, at, flux.x, flux.y, flux.z);
    stretch(op.stretch, 1, at, flux.y, flux.z, flux.x);
    stretch(op.stretch, 2, at, flux.z, flux.x, flux.y);
    flux = weight * flux;
    return {{dot(flux, m.cofactor.xi), dot(flux, m.cofactor.eta), dot(flux, m.cofactor.zeta)}, T{}};
  }

  template <class Visit>
  STARSEM_INLINE static void for_each_array(const ForcePmlFluid<Real>& op, const Visit& visit) {
    visit(op.inverse_density, 1, false);
    codelets::for_each_array(op.stretch, 1, visit);
  }

 private:
  template <class Point, class T>
  STARSEM_INLINE static void stretch(const Stretch<Real>& all, int a, const Point& at, T& along_a,
                                     T& along_b, T& along_c) {
    const StretchedAxis<Real>& arrays = all.axis[a];
    if (arrays.pairs.empty()) return;
    const StretchFactor<Real, T> s(all.convolution, a, at.load(arrays.damping));
    Pair<T> pair = at.load(arrays.pairs, 0, 1);
    T single = at.load(View<const Real>(arrays.single));
    s.divide(along_a, single);
    s.multiply(along_b, pair.first);
    s.multiply(along_c, pair.second);
    at.store(arrays.pairs, 0, 1, pair);
    at.store(arrays.single, single);
  }
};

}  // namespace starsem::codelets
