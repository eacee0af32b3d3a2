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

/// One vector for each reference direction ξ, η and ζ of an element.
template <class T>
struct Frame {
  Vec3<T> xi, eta, zeta;
};

}  // namespace starsem
