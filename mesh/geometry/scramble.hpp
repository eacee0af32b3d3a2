#pragma once

#include <cstdint>

namespace starsem::mesh {

/// A hash that is the same on every machine, and keeps 0. The order of shared nodes depends on it.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15;
  return x ^ x >> 29;
}

/// SplitMix64, scaled to [−½, ½).
inline double noise(std::uint64_t seed) {
  seed = (seed + 1) * 0x9e3779b97f4a7c15;
  seed = (seed ^ seed >> 30) * 0xbf58476d1ce4e5b9;
  seed = (seed ^ seed >> 27) * 0x94d049bb133111eb;
  seed ^= seed >> 31;
  // In two halves, because converting 64 bits without a sign takes a branch.
  const auto half = [&](int shift) { return static_cast<std::uint32_t>(seed >> shift); };
  return (half(32) * 0x1p-32 + half(0) * 0x1p-64) - 0.5;
}

}  // namespace starsem::mesh
