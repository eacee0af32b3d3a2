// How the large arrays over the points of elements are stored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __NVCC__
#include <cuda_fp16.h>
#endif

#include "starsem/portable.hpp"

namespace starsem {

/// An IEEE binary16 number. It is only ever stored; arithmetic is wider.
struct Half {
  std::uint16_t bits;

  Half() = default;
#ifdef __NVCC__
  STARSEM_INLINE explicit Half(float value) : bits(__half_as_ushort(__float2half_rn(value))) {}
  STARSEM_INLINE operator float() const { return __half2float(__ushort_as_half(bits)); }
#else
#ifdef __aarch64__
  using Native = __fp16;  // GCC 12 knows no _Float16 there.
#else
  using Native = _Float16;
#endif
  STARSEM_INLINE explicit Half(float value)
      : bits(__builtin_bit_cast(std::uint16_t, static_cast<Native>(value))) {}
  STARSEM_INLINE operator float() const { return __builtin_bit_cast(Native, bits); }
#endif
};

template <class Stored>
inline constexpr bool is_half = std::is_same_v<Stored, Half>;

/// Two numbers that a GPU thread moves as one word.
template <class T>
struct alignas(2 * sizeof(T)) Pair {
  T first, second;
};

/// An array in *planes* holds, element by element, one plane for each of a point's items, so that
/// neighbouring points lie side by side. Planes are padded to whole cache lines.
STARSEM_INLINE constexpr int plane_size(int points) { return (points + 7) / 8 * 8; }

struct PointInRun {
  std::size_t element;
  int point, points;

  /// In a plain array of one item per point.
  STARSEM_INLINE std::size_t index() const { return element * points + point; }
  STARSEM_INLINE std::size_t index(int plane, int planes) const {
    return (element * planes + plane) * plane_size(points) + point;
  }
};

/// A strain takes three planes: (θ, d_xx), (d_yy, d_yz) and (d_xz, d_xy), with θ its trace and d
/// its deviator.
inline constexpr int strain_planes = 3;

/// The entries c_IJ with I ≤ J of a symmetric matrix in Voigt order, row by row.
inline constexpr int stiffness_entries = 21;

}  // namespace starsem
