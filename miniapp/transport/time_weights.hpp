// The weights of BDF and EXT. `steps` are the present time step and the two before it.
#pragma once

#include <array>

namespace starsem::transport {

/// When level j was, counted back from the new level, 0.
inline std::array<double, 4> times_of(const std::array<double, 3>& steps) {
  return {0, -steps[0], -steps[0] - steps[1], -steps[0] - steps[1] - steps[2]};
}

/// e₁, e₂, e₃: the Lagrange basis on the last `order` levels, at the new one.
inline std::array<double, 3> extrapolation_weights(int order, const std::array<double, 3>& steps) {
  const std::array<double, 4> t = times_of(steps);
  std::array<double, 3> e{};
  for (int j = 1; j <= order; ++j) {
    e[j - 1] = 1;
    for (int m = 1; m <= order; ++m) e[j - 1] *= m == j ? 1 : t[m] / (t[m] - t[j]);
  }
  return e;
}

/// Of second order, but stable for advection.
inline std::array<double, 3> modified_weights(const std::array<double, 3>& steps) {
  std::array<double, 3> e = extrapolation_weights(2, steps);
  const std::array<double, 3> third = extrapolation_weights(3, steps);
  for (int j = 0; j < 3; ++j) e[j] = (e[j] + 2 * third[j]) / 3;
  return e;
}

/// b₀ to b₃: Δt times the derivative there of the basis that includes the new level.
inline std::array<double, 4> difference_weights(int order, const std::array<double, 3>& steps) {
  const std::array<double, 3> e = extrapolation_weights(order, steps);
  std::array<double, 4> b{};
  for (int j = 1; j <= order; ++j) {
    b[j] = steps[0] * e[j - 1] / times_of(steps)[j];
    b[0] -= b[j];
  }
  return b;
}

}  // namespace starsem::transport
