// The force on one element of degree 4, in two phases. The CPU and GPU variants both call them.
#pragma once

#include <starsem/plugin.hpp>

namespace my_force {

using Force = starsem::ForceElastic<float>;
using Vector = starsem::Vec3<float>;
using Flux = starsem::Frame<float>;

constexpr int n = 5;
constexpr int points = n * n * n;

/// −Δt W σ ∇ξ for each direction ξ, at point p of element e. `u` is that element's displacement.
STARSEM_INLINE Flux flux_at(const Force& op, std::size_t e, int p, const Vector* u) {
  const auto& basis = op.elements.basis;
  const int i = p % n;
  const int j = p / n % n;
  const int k = p / (n * n);
  Flux du{};
  for (int l = 0; l < n; ++l) {
    du.xi += basis.derivative[i][l] * u[p + (l - i)];
    du.eta += basis.derivative[j][l] * u[p + (l - j) * n];
    du.zeta += basis.derivative[k][l] * u[p + (l - k) * n * n];
  }

  const auto m = metric(op.elements.shape[e], basis.point[i], basis.point[j], basis.point[k]);
  const auto gradient = [&](int c) {
    return (1 / m.jacobian) * scaled_gradient(m, du.xi[c], du.eta[c], du.zeta[c]);
  };
  const Vector ux = gradient(0);
  const Vector uy = gradient(1);
  const Vector uz = gradient(2);
  const auto [kappa, mu] = op.moduli[e * points + p];
  const float normal = (kappa - 2 * mu / 3) * (ux.x + uy.y + uz.z);
  const starsem::Sym3<float> stress{normal + 2 * mu * ux.x, normal + 2 * mu * uy.y,
                                    normal + 2 * mu * uz.z, mu * (uy.z + uz.y),
                                    mu * (ux.z + uz.x),     mu * (ux.y + uy.x)};
  const float w = -op.dt * basis.weight[i] * basis.weight[j] * basis.weight[k];
  return {w * (stress * m.cofactor.xi), w * (stress * m.cofactor.eta),
          w * (stress * m.cofactor.zeta)};
}

/// The impulse at point p, from the fluxes of its element.
STARSEM_INLINE Vector impulse_at(const Force& op, int p, const Flux* flux) {
  const auto& d = op.elements.basis.derivative;
  const int i = p % n;
  const int j = p / n % n;
  const int k = p / (n * n);
  Vector sum{};
  for (int l = 0; l < n; ++l) {
    sum += d[l][i] * flux[p + (l - i)].xi + d[l][j] * flux[p + (l - j) * n].eta +
           d[l][k] * flux[p + (l - k) * n * n].zeta;
  }
  return sum;
}

void on_gpu(const Force& op, const starsem::Launch& launch);

}  // namespace my_force
