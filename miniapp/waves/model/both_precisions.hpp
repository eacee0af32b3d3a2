#pragma once

#include <functional>

namespace starsem::waves {

/// Keeps a generic lambda as a function for FP32 and one for FP64. The argument picks one.
template <template <class> class Signature>
struct BothPrecisions : private std::function<Signature<float>>,
                        private std::function<Signature<double>> {
  using Single = std::function<Signature<float>>;
  using Double = std::function<Signature<double>>;

  BothPrecisions() = default;
  template <class Lambda>
  BothPrecisions(const Lambda& lambda) : Single(lambda), Double(lambda) {}

  using Single::operator();
  using Double::operator();
  using Single::operator bool;
};

}  // namespace starsem::waves
