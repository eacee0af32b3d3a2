// Thomson and Haskell's matrices give the branches at each frequency. Those are ω − iε, which damps
// what the discrete Fourier transform would bring round from the end of its period to the start.
#include "miniapp/waves/model/plane_wave.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <bit>
#include <numbers>
#include <unsupported/Eigen/FFT>

namespace starsem::waves {
namespace {

using Complex = std::complex<double>;
constexpr Complex imaginary{0, 1};

/// The pulse is below rounding so many widths from its peak, and its spectrum at so many 2/width.
constexpr double pulse_reach = 6;

/// The amplitudes of all branches, for an incident one of 1 at the top of the last layer.
Eigen::VectorXcd response_of(const PlaneWave& wave, Complex omega) {
  // For the surface's two velocities: the velocities and the tractions, layer by layer.
  Eigen::Matrix<Complex, 4, 2> state = Eigen::Matrix<Complex, 4, 2>::Identity();
  const auto count = std::ssize(wave.layers);
  Eigen::MatrixX2cd all(4 * count, 2);
  for (Eigen::Index l = 0; l < count; ++l) {
    const double thickness = wave.layers[l].top - wave.layers[std::min(l + 1, count - 1)].top;
    Eigen::Matrix4d fields;
    Eigen::Vector4cd phases;
    for (int b = 0; const auto [q, v_r, v_z, s_rz, s_zz] : wave.branches(l)) {
      fields.col(b) << v_r, v_z, s_rz, s_zz;
      phases[b++] = std::exp(imaginary * omega * q * thickness);
    }
    all.middleRows<4>(4 * l) = fields.inverse() * state;
    state = fields * (phases.asDiagonal() * all.middleRows<4>(4 * l));
  }
  const Eigen::Matrix2cd rising = all.middleRows<2>(4 * (count - 1));
  return all * rising.inverse().col(wave.is_shear ? 1 : 0);
}

double arrival_under(const PlaneWave& wave, const Point& x) {
  return wave.arrival({x.x, x.y, wave.layers.back().top});
}

/// The steps by which the transform must start before an axis, to hold the whole pulse.
double lead_of(const PlaneWave& wave, const Point& x, const TimeAxis& axis) {
  const double onset = arrival_under(wave, x) - pulse_reach * wave.width;
  return std::max(0.0, std::ceil((axis.start - onset) / axis.dt));
}

}  // namespace

double PlaneWave::arrival(const Point& x) const {
  const double q = branches(layers.size() - 1)[is_shear ? 1 : 0].q;
  return origin_time + dot(slowness * heading + Point{0, 0, q}, x - origin);
}

std::size_t PlaneWave::layer_at(double z) const {
  return std::count_if(layers.begin() + 1, layers.end(),
                       [z](const Layer& layer) { return layer.top >= z; });
}

/// A wave of slowness s and velocity d·A has the stress −(λ s·d I + μ (sdᵀ + dsᵀ)) A.
std::array<Branch, 4> PlaneWave::branches(std::size_t layer) const {
  const auto [top, density, vp, vs] = layers[layer];
  const double mu = density * vs * vs;
  const double lambda = density * vp * vp - 2 * mu;
  const double p = slowness;
  std::array<Branch, 4> all{};
  for (int b = 0; b < 4; ++b) {
    const bool is_p = b % 2 == 0;
    const double speed = is_p ? vp : vs;
    const double q = (b < 2 ? 1 : -1) * std::sqrt(1 / (speed * speed) - p * p);
    const double r = speed * (is_p ? p : -q);
    const double z = speed * (is_p ? q : p);
    all[b] = {q, r, z, -mu * (p * z + q * r), -lambda * (p * r + q * z) - 2 * mu * q * z};
  }
  return all;
}

/// The period is also long against the pulse and the time across the layers, or else ε would
/// overflow.
double PlaneWave::work_for(const Point& x, const TimeAxis& axis) const {
  double crossing = pulse_reach * width;
  for (std::size_t l = 0; l + 1 < layers.size(); ++l)
    crossing += branches(l)[1].q * (layers[l].top - layers[l + 1].top);
  return 2 * (lead_of(*this, x, axis) + static_cast<double>(axis.steps) + crossing / axis.dt);
}

std::vector<double> PlaneWave::amplitudes(const Point& x, const TimeAxis& axis) const {
  const std::size_t size = std::bit_ceil(static_cast<std::size_t>(work_for(x, axis)));
  const auto lead = static_cast<std::int64_t>(lead_of(*this, x, axis));
  const double period = axis.dt * static_cast<double>(size);
  const double epsilon = std::log(1e6) / period;
  const double delay = arrival_under(*this, x) - axis.at(-lead);
  std::vector<Eigen::VectorXcd> spectra;
  for (std::size_t k = 0; k < size / 2; ++k) {
    const Complex omega{2 * std::numbers::pi * static_cast<double>(k) / period, -epsilon};
    const Complex half = omega * width / 2.0;
    if (half.real() > pulse_reach) break;
    const Complex displacement = peak * width / std::numbers::inv_sqrtpi *
                                 std::exp(-half * half - imaginary * omega * delay);
    spectra.emplace_back(imaginary * omega * displacement / axis.dt * response_of(*this, omega));
  }

  Eigen::FFT<double> fft;
  std::vector<double> all;
  for (Eigen::Index b = 0; b < spectra[0].size(); ++b) {
    std::vector<Complex> spectrum(size);
    for (std::size_t k = 0; k < spectra.size(); ++k) spectrum[k] = spectra[k][b];
    std::vector<double> series;
    fft.inv(series, spectrum);
    for (std::int64_t n = lead; n < lead + axis.steps; ++n)
      all.push_back(series[n] * std::exp(epsilon * axis.dt * static_cast<double>(n)));
  }
  return all;
}

}  // namespace starsem::waves
