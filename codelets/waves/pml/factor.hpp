#pragma once

#include "codelets/elements/quotient.hpp"
#include "starsem/operations/force_pml.hpp"

namespace starsem::codelets {

/// One axis's s at one place, as a filter in time. Each signal that goes through it has a
/// memory variable of its own. Every term of the equations uses this same filter, so the layer is
/// matched at any time step.
template <class Real, class T = Real>
class StretchFactor {
 public:
  STARSEM_INLINE StretchFactor(const Convolution<Real>& convolution, int axis, const T& damping)
      : decay_(convolution.decay),
        scale_(1 + convolution.lag[axis] * damping),
        weight_(convolution.gain * damping) {}

  template <class Value>
  STARSEM_INLINE void multiply(Value& signal, Value& memory) const {
    const Value sum = memory + signal;
    memory = decay_ * sum + signal;
    signal = scale_ * signal + weight_ * sum;
  }

  template <class Value>
  STARSEM_INLINE void divide(Value& signal, Value& memory) const {
    signal = quotient(Real{1}, scale_ + weight_) * (signal - weight_ * memory);
    memory = decay_ * (memory + signal) + signal;
  }

 private:
  Real decay_;
  T scale_, weight_;
};

}  // namespace starsem::codelets
