#include "miniapp/waves/kernels/kernel_values.hpp"

#include <fmt/format.h>

#include <numeric>

namespace starsem::waves {
namespace {

using namespace kernel;

/// Σ K_IJ δc_IJ.
double change_by(const KernelValues& k, const Stiffness& change) {
  return std::inner_product(change.begin(), change.end(), &k[c11], 0.0);
}

void add_speed_kernels(KernelValues& k, const Medium& medium) {
  const double ratio = 4 * medium.mu / (3 * medium.kappa);
  k[rhop] = k[rho] + k[kappa] + k[mu];
  k[alpha] = 2 * (1 + ratio) * k[kappa];
  k[beta] = 2 * (k[mu] - ratio * k[kappa]);
}

/// ∂κ/∂c_IJ and ∂μ/∂c_IJ, of Voigt's averages.
std::array<Moduli<double>, stiffness_entries> average_slopes() {
  std::array<Moduli<double>, stiffness_entries> slopes{};
  for (int entry = 0; entry < stiffness_entries; ++entry) {
    Stiffness unit{};
    unit[entry] = 1;
    const Medium medium = Medium::from_stiffness(1, unit);
    slopes[entry] = {medium.kappa, medium.mu};
  }
  return slopes;
}

}  // namespace

std::string kernel::name(int index) {
  constexpr std::array isotropic{"rho",   "kappa", "mu",   "rhop",
                                 "alpha", "beta",  "hess", "hess_adjoint"};
  constexpr std::array transverse{"vpv", "vph", "vsv", "vsh", "eta"};
  if (index < c11) return isotropic[index];
  if (index >= vpv) return transverse[index - vpv];
  std::string text;
  for_each_entry([&](int entry, int i, int j) {
    if (c11 + entry == index) text = fmt::format("c{}{}", i + 1, j + 1);
  });
  return text;
}

KernelValues fluid_kernels(const Medium& medium, const FluidProducts<double>& products,
                           bool has_gravity) {
  KernelValues k{};
  k[rho] = -products.displacement / medium.density;
  k[kappa] = -products.pressure / medium.kappa;
  // The fluid's stiffness is then ρ in place of 1/ρ, and its mass ρ²/κ in place of 1/κ.
  if (has_gravity) k[rho] = -k[rho] - 2 * k[kappa];
  k[hess] = products.acceleration / (medium.density * medium.density);
  k[hess_adjoint] = products.adjoint_acceleration / (medium.density * medium.density);
  add_speed_kernels(k, medium);
  return k;
}

KernelValues solid_kernels(const Medium& medium, const Moduli<double>& unrelaxed,
                           const StrainProducts<double>& strain,
                           const InertiaProducts<double>& inertia) {
  KernelValues k{};
  k[rho] = -medium.density * inertia.displacement;
  k[kappa] = -unrelaxed.kappa * strain.dilatation;
  k[mu] = -2 * unrelaxed.mu * strain.deviator;
  k[hess] = inertia.acceleration;
  k[hess_adjoint] = inertia.adjoint_acceleration;
  add_speed_kernels(k, medium);
  return k;
}

void add_stiffness_kernels(KernelValues& k, const Medium& medium, const Stiffness& products) {
  for (int entry = 0; entry < stiffness_entries; ++entry) k[c11 + entry] = -products[entry];
  if (medium.anisotropy) k[rhop] += change_by(k, medium.anisotropy->remainder);
  if (!medium.loss.any()) return;

  // Attenuation adds a stress in proportion to κ and μ, which depend on the coefficients too.
  static const auto slopes = average_slopes();
  const Moduli<double> excess{k[kappa] / medium.kappa - change_by(k, isotropic_stiffness(1, 0)),
                              k[mu] / medium.mu - change_by(k, isotropic_stiffness(0, 1))};
  for (int entry = 0; entry < stiffness_entries; ++entry) {
    k[c11 + entry] += slopes[entry].kappa * excess.kappa + slopes[entry].mu * excess.mu;
  }
}

void TransverseKernels::add(KernelValues& k, const Medium& medium) {
  if (mesh::length(medium.axis() - axis_) > 0) {
    axis_ = medium.axis();
    const std::array<Love, 5> units{
        {{1, 0, 0, 0, 0}, {0, 1, 0, 0, 0}, {0, 0, 1, 0, 0}, {0, 0, 0, 1, 0}, {0, 0, 0, 0, 1}}};
    for (int i = 0; i < 5; ++i) by_love_modulus_[i] = transverse_stiffness(units[i], axis_);
  }
  const auto by = [&](int i) { return change_by(k, by_love_modulus_[i]); };
  const Love slope{by(0), by(1), by(2), by(3), by(4)};
  const Love love = medium.love();
  const double ratio = love.f / (love.a - 2 * love.l);  // η
  k[vpv] = 2 * love.c * slope.c;
  k[vph] = 2 * love.a * (slope.a + ratio * slope.f);
  k[vsv] = 2 * love.l * (slope.l - 2 * ratio * slope.f);
  k[vsh] = 2 * love.n * slope.n;
  k[eta] = love.f * slope.f;
}

}  // namespace starsem::waves
