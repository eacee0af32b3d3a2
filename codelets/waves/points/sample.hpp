#pragma once

#include <cstdint>

#include "starsem/tensor.hpp"

namespace starsem::codelets {

template <class Real>
struct Sample {
  Vec3<Real> displacement, velocity, acceleration;
  Sym3<Real> strain;  ///< is sampled in a solid only
  Real pressure;      ///< and this in a fluid only
};

template <class Real>
STARSEM_INLINE Sample<Real> operator+(const Sample<Real>& a, const Sample<Real>& b) {
  return {a.displacement + b.displacement, a.velocity + b.velocity, a.acceleration + b.acceleration,
          a.strain + b.strain, a.pressure + b.pressure};
}

/// A channel is one of a Sample's numbers, which are counted in their order.
inline constexpr int sample_channels = sizeof(Sample<float>) / sizeof(float);

/// Some channels, as a bit for each.
using Channels = std::uint32_t;

namespace channels {
inline constexpr Channels displacement = 0x7, velocity = 0x38, acceleration = 0x1c0;
inline constexpr Channels strain = 0x7e00, pressure = 0x8000, all = 0xffff;
}  // namespace channels

STARSEM_INLINE bool has_channel(Channels some, int channel) { return (some >> channel & 1) != 0; }

/// How many of them come before a channel; by default, how many there are.
STARSEM_INLINE int count_channels(Channels some, int before = sample_channels) {
  int count = 0;
  for (int channel = 0; channel < sample_channels; ++channel)
    count += channel < before && has_channel(some, channel) ? 1 : 0;
  return count;
}

}  // namespace starsem::codelets
