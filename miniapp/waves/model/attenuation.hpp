#pragma once

#include <complex>
#include <span>

#include "miniapp/waves/model/medium.hpp"
#include "starsem/operations/force_viscoelastic.hpp"

namespace starsem::waves {

struct AttenuationSettings {
  double lowest_frequency, highest_frequency;  ///< of the band in which Q is constant
  double reference_frequency = 1;              ///< at which the media are given
  int solids = 3;
};

/// A nearly constant Q, from standard linear solids. A modulus is M_U m(ω), with
///   m = 1 − Σ y_l/(1 + iωτ_l),  and  Q(ω) = Re m/Im m.
/// Throughout, q is 1/Q. The y_l are least-squares fits at four q from 0 to `largest_q`, and
/// polynomials in between, so that a point needs no more than its q.
class Attenuation {
 public:
  Attenuation() = default;
  Attenuation(const AttenuationSettings& settings, double largest_q);

  const AttenuationSettings& settings() const { return settings_; }

  /// m(ω); ω may be complex.
  std::complex<double> response(double q, std::complex<double> omega) const;
  /// M_U over the modulus at the reference frequency.
  double stiffening(double q) const;
  Moduli<double> unrelaxed(const Medium& medium) const {
    if (!medium.loss.any()) return {medium.kappa, medium.mu};
    return {medium.kappa * stiffening(medium.loss.kappa), medium.mu * stiffening(medium.loss.mu)};
  }

  /// The least and the largest Q within the band.
  std::array<double, 2> realised_q(double q) const;
  /// Every y_l is positive, and so are the relaxed and the unrelaxed modulus.
  bool is_dissipative(double q) const;

  template <class Real>
  Relaxation<Real> relaxation(double dt) const;

  /// Whether steps may go in pairs: no solid is too fast, and each has a share at every Q.
  bool allows_pairs(double dt) const;

  /// Turns a strain at steps 0, 1, … into the stress over the modulus at the reference frequency.
  void filter(std::span<double> strain, double q, double dt) const;

 private:
  struct Solid {
    double tau;
    LinearSolid<double> fitted;
    double at_centre;  ///< 1/(1 + ω²τ²) at the centre of the band
  };

  std::vector<double> frequencies(int count) const;

  AttenuationSettings settings_{};
  std::vector<Solid> solids_;
  double largest_q_ = 0;
  double dispersion_ = 0;  ///< (2/π) ln(f_centre/f_reference)
};

}  // namespace starsem::waves
