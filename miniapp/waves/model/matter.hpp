#pragma once

#include <array>
#include <cstdint>

namespace starsem::waves {

/// Each has its own nodes and unknown: the displacement u in a solid, the potential χ in a fluid.
enum class Matter : std::uint8_t { solid, fluid };
inline constexpr std::array matters{Matter::solid, Matter::fluid};

template <class T>
struct PerMatter {
  T solid, fluid;

  T& operator[](Matter matter) { return matter == Matter::solid ? solid : fluid; }
  const T& operator[](Matter matter) const { return matter == Matter::solid ? solid : fluid; }
};

}  // namespace starsem::waves
