#pragma once

#include <cstdint>

#include "starsem/portable.hpp"

namespace starsem::codelets {

/// A number from 0 up, with the range of a float and nine significant bits.
class ShortReal {
 public:
  ShortReal() = default;
  explicit ShortReal(double value)
      : bits_(static_cast<std::uint16_t>(
            (__builtin_bit_cast(std::uint32_t, static_cast<float>(value)) + (1U << (cut - 1))) >>
            cut)) {}

  STARSEM_INLINE operator float() const {
    return __builtin_bit_cast(float, std::uint32_t{bits_} << cut);
  }

 private:
  static constexpr int cut = 15;

  std::uint16_t bits_;
};

}  // namespace starsem::codelets
