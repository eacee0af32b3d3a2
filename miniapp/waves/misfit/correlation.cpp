#include "miniapp/waves/misfit/correlation.hpp"

#include <bit>
#include <unsupported/Eigen/FFT>

namespace starsem::waves {
namespace {

/// It keeps its tables, which take longer to make than a transform does.
Eigen::FFT<double>& transformer() {
  thread_local Eigen::FFT<double> own;
  return own;
}

}  // namespace

Transform fourier(std::vector<double> series) {
  series.resize(std::bit_ceil(2 * series.size() + 2));
  Transform transform;
  transformer().fwd(transform, series);
  return transform;
}

std::vector<double> inverse_fourier(const Transform& transform) {
  std::vector<double> series;
  transformer().inv(series, transform);
  return series;
}

std::vector<double> with_gain(std::vector<double> series,
                              const std::function<std::complex<double>(double)>& gain) {
  const std::size_t size = series.size();
  Transform transform = fourier(std::move(series));
  // The inverse to a real series reads only this half.
  for (std::size_t k = 0; 2 * k <= transform.size(); ++k)
    transform[k] *= gain(static_cast<double>(k) / static_cast<double>(transform.size()));
  series = inverse_fourier(transform);
  series.resize(size);
  return series;
}

std::vector<double> correlation(const std::vector<double>& a, const std::vector<double>& b) {
  Transform product = fourier(a);
  const Transform other = fourier(b);
  for (std::size_t k = 0; k < product.size(); ++k) product[k] *= std::conj(other[k]);
  return inverse_fourier(product);
}

}  // namespace starsem::waves
