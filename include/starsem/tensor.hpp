// Vectors and tensors in three dimensions. T is a real number or a SIMD pack of them.
#pragma once

#include "starsem/portable.hpp"

namespace starsem {

template <class T>
struct Vec3 {
  T x, y, z;

  STARSEM_INLINE T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  STARSEM_INLINE const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

template <class T>
STARSEM_INLINE Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
STARSEM_INLINE Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class Scalar, class T>
STARSEM_INLINE Vec3<T> operator*(const Scalar& s, const Vec3<T>& a) {
  return {s * a.x, s * a.y, s * a.z};
}

template <class T>
STARSEM_INLINE Vec3<T>& operator+=(Vec3<T>& a, const Vec3<T>& b) {
  return a = a + b;
}

template <class T>
STARSEM_INLINE T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
STARSEM_INLINE Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class To, class From>
STARSEM_INLINE Vec3<To> cast(const Vec3<From>& a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

/// A symmetric tensor, in Voigt order.
template <class T>
struct Sym3 {
  T xx, yy, zz, yz, xz, xy;

  STARSEM_INLINE T& operator[](int i) {
    return i == 0 ? xx : i == 1 ? yy : i == 2 ? zz : i == 3 ? yz : i == 4 ? xz : xy;
  }
  STARSEM_INLINE const T& operator[](int i) const { return const_cast<Sym3&>(*this)[i]; }
};

template <class T>
STARSEM_INLINE Vec3<T> operator*(const Sym3<T>& s, const Vec3<T>& a) {
  return {s.xx * a.x + s.xy * a.y + s.xz * a.z, s.xy * a.x + s.yy * a.y + s.yz * a.z,
          s.xz * a.x + s.yz * a.y + s.zz * a.z};
}

template <class T>
STARSEM_INLINE T trace(const Sym3<T>& s) {
  return s.xx + s.yy + s.zz;
}

template <class Scalar, class T>
STARSEM_INLINE Sym3<T> operator*(const Scalar& f, const Sym3<T>& s) {
  return {f * s.xx, f * s.yy, f * s.zz, f * s.yz, f * s.xz, f * s.xy};
}

template <class T>
STARSEM_INLINE Sym3<T> operator+(const Sym3<T>& a, const Sym3<T>& b) {
  return {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.yz + b.yz, a.xz + b.xz, a.xy + b.xy};
}

/// a : b, over all nine entries.
template <class T>
STARSEM_INLINE T dot(const Sym3<T>& a, const Sym3<T>& b) {
  return a.xx * b.xx + a.yy * b.yy + a.zz * b.zz + 2 * (a.yz * b.yz + a.xz * b.xz + a.xy * b.xy);
}

/// (abᵀ + baᵀ)/2.
template <class T>
STARSEM_INLINE Sym3<T> outer(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x * b.x,
          a.y * b.y,
          a.z * b.z,
          (a.y * b.z + a.z * b.y) / 2,
          (a.x * b.z + a.z * b.x) / 2,
          (a.x * b.y + a.y * b.x) / 2};
}

/// The value times I.
template <class T>
STARSEM_INLINE Sym3<T> isotropic(const T& value) {
  return {value, value, value, T{}, T{}, T{}};
}

template <class To, class From>
STARSEM_INLINE Sym3<To> cast(const Sym3<From>& s) {
  return {static_cast<To>(s.xx), static_cast<To>(s.yy), static_cast<To>(s.zz),
          static_cast<To>(s.yz), static_cast<To>(s.xz), static_cast<To>(s.xy)};
}

/// One value for each reference direction ξ, η and ζ of an element.
template <class Value>
struct Directions {
  Value xi, eta, zeta;
};

template <class T>
using Frame = Directions<Vec3<T>>;

/// These let one loop serve fields of scalars and of vectors.
template <class Value>
inline constexpr int components_of = 1;
template <class T>
inline constexpr int components_of<Vec3<T>> = 3;
template <class T>
inline constexpr int components_of<const Vec3<T>> = 3;

template <class Value>
STARSEM_INLINE auto& component(Value& value, [[maybe_unused]] int c) {
  if constexpr (components_of<Value> == 3) {
    return value[c];
  } else {
    return value;
  }
}

}  // namespace starsem
