#include "miniapp/waves/model/attenuation.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numbers>

#include "codelets/waves/force/memory_variables.hpp"

namespace starsem::waves {
namespace {

using std::numbers::pi;

constexpr int fitted_frequencies = 100;

/// The y_l/q that solve Σ y_l (x_l + q)/(1 + x_l²) = q best, with x_l = ωτ_l.
Eigen::VectorXd fit_strengths(const std::vector<double>& frequencies,
                              const std::vector<double>& corners, double q) {
  const auto solids = std::ssize(corners);
  Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(solids, solids);
  Eigen::VectorXd right = Eigen::VectorXd::Zero(solids);
  for (const double frequency : frequencies) {
    const Eigen::ArrayXd x = frequency / Eigen::ArrayXd::Map(corners.data(), solids);
    const Eigen::VectorXd terms = (x + q) / (1 + x * x);
    right += terms;
    normal += terms * terms.transpose();
  }
  return normal.ldlt().solve(right);
}

}  // namespace

Attenuation::Attenuation(const AttenuationSettings& settings, double largest_q)
    : settings_(settings), largest_q_(largest_q) {
  const double centre = frequencies(1)[0];
  dispersion_ = 2 / pi * std::log(centre / settings.reference_frequency);
  const std::vector<double> corners = frequencies(settings.solids);
  const auto fit_at = [&](double share) {
    return fit_strengths(frequencies(fitted_frequencies), corners, share * largest_q);
  };
  const std::array<Eigen::VectorXd, 4> v{fit_at(0), fit_at(1.0 / 3), fit_at(2.0 / 3), fit_at(1)};
  for (int l = 0; l < settings.solids; ++l) {
    // The cubic through four evenly spaced values, from their differences.
    const double first = v[1](l) - v[0](l);
    const double second = v[2](l) - 2 * v[1](l) + v[0](l);
    const double third = v[3](l) - 3 * v[2](l) + 3 * v[1](l) - v[0](l);
    const double s = 3 / largest_q;
    solids_.push_back({1 / (2 * pi * corners[l]),
                       {0,
                        0,
                        0,
                        {v[0](l), s * (first - second / 2 + third / 3),
                         s * s * (second - third) / 2, s * s * s * third / 6}},
                       1 / (1 + std::pow(centre / corners[l], 2))});
  }
}

/// Spaced evenly in the logarithm, with the band's ends; or one, at its centre.
std::vector<double> Attenuation::frequencies(int count) const {
  std::vector<double> all(count);
  for (int i = 0; i < count; ++i) {
    all[i] = settings_.lowest_frequency *
             std::pow(settings_.highest_frequency / settings_.lowest_frequency,
                      count == 1 ? 0.5 : i / (count - 1.0));
  }
  return all;
}

std::complex<double> Attenuation::response(double q, std::complex<double> omega) const {
  std::complex<double> m = 1;
  for (const Solid& solid : solids_)
    m -= strength(solid.fitted, q) / (1.0 + std::complex(0.0, solid.tau) * omega);
  return m;
}

double Attenuation::stiffening(double q) const {
  if (std::isinf(settings_.reference_frequency)) return 1;
  double real_part = 1;
  for (const Solid& solid : solids_) real_part -= strength(solid.fitted, q) * solid.at_centre;
  return (1 + q * dispersion_) / real_part;
}

std::array<double, 2> Attenuation::realised_q(double q) const {
  std::vector<double> values = frequencies(fitted_frequencies);
  for (double& value : values) {
    const std::complex<double> m = response(q, 2 * pi * value);
    value = m.real() / m.imag();
  }
  return {std::ranges::min(values), std::ranges::max(values)};
}

bool Attenuation::is_dissipative(double q) const {
  return std::ranges::all_of(solids_,
                             [&](const Solid& solid) { return strength(solid.fitted, q) > 0; }) &&
         response(q, 0).real() > 0 && stiffening(q) > 0;
}

/// With z = Δt/τ and A = e⁻ᶻ, the new strain weighs B₁ = 1 − (1 − A)/z and the old B₀ = 1 − A − B₁.
template <class Real>
Relaxation<Real> Attenuation::relaxation(double dt) const {
  Relaxation<Real> all{static_cast<int>(solids_.size()), {}};
  for (int l = 0; l < all.solids; ++l) {
    const double z = dt / solids_[l].tau;
    const double lost = -std::expm1(-z);
    const double lead = 1 - lost / z;
    all.solid[l] = {static_cast<Real>(1 - lost),
                    static_cast<Real>(lead),
                    static_cast<Real>(lost * (1 - lead)),
                    {}};
    std::ranges::copy(solids_[l].fitted.fit, all.solid[l].fit);
  }
  return all;
}

template Relaxation<float> Attenuation::relaxation(double) const;
template Relaxation<double> Attenuation::relaxation(double) const;

bool Attenuation::allows_pairs(double dt) const {
  constexpr int samples = 16;
  return std::ranges::all_of(solids_, [&](const Solid& solid) {
    for (int i = 0; i <= samples; ++i) {
      if (codelets::per_loss(solid.fitted.fit, largest_q_ * i / samples) <= 0) return false;
    }
    return std::exp(-dt / solid.tau) >= codelets::least_paired_decay;
  });
}

void Attenuation::filter(std::span<double> strain, double q, double dt) const {
  const Relaxation<double> all = relaxation<double>(dt);
  std::array<double, max_solids> memory{};
  for (double& value : strain) {
    double felt = value;
    for (int l = 0; l < all.solids; ++l)
      relax(all.solid[l], strength(all.solid[l], q) * value, memory[l], felt);
    value = stiffening(q) * felt;
  }
}

}  // namespace starsem::waves
