#pragma once

#include <utility>
#include <vector>

namespace starsem::waves {

/// From rest, as the time step does it.
inline void integrate_twice(std::vector<double>& values, double dt) {
  double rate = 0;
  double sum = 0;
  for (double& value : values) {
    rate += dt * std::exchange(value, sum);
    sum += dt * rate;
  }
}

}  // namespace starsem::waves
