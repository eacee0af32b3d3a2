#pragma once

#include <cstdint>

namespace starsem::mesh {

/// A hash that is the same on every machine, and keeps 0. The order of shared nodes depends on it.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15;
  return x ^ x >> 29;
}

}  // namespace starsem::mesh
