// The kernels at one point, from the time integrals there.
#pragma once

#include <string>

#include "miniapp/waves/model/medium.hpp"
#include "starsem/operations/kernel_acoustic.hpp"
#include "starsem/operations/kernel_elastic.hpp"
#include "starsem/operations/kernel_inertia.hpp"

namespace starsem::waves {

namespace kernel {
/// A run computes those before `c11`, those before `vpv`, or all.
enum Index : std::uint8_t {
  rho,
  kappa,
  mu,
  rhop,
  alpha,
  beta,
  hess,
  hess_adjoint,
  c11,
  vpv = c11 + stiffness_entries,
  vph,
  vsv,
  vsh,
  eta,
  count
};

std::string name(int index);
}  // namespace kernel

using KernelValues = std::array<double, kernel::count>;

/// The products are those of cχ, with Region::fluid_weight()'s c.
KernelValues fluid_kernels(const Medium& medium, const FluidProducts<double>& products,
                           bool has_gravity);

/// `unrelaxed` goes with products of the felt strain.
KernelValues solid_kernels(const Medium& medium, const Moduli<double>& unrelaxed,
                           const StrainProducts<double>& strain,
                           const InertiaProducts<double>& inertia);

/// Adds to a solid's kernels those of its 21 coefficients, from the integrals of KernelAnisotropic.
void add_stiffness_kernels(KernelValues& kernels, const Medium& medium, const Stiffness& products);

/// Takes those on to the five of a transversely isotropic solid, by the chain rule.
class TransverseKernels {
 public:
  void add(KernelValues& kernels, const Medium& medium);

 private:
  Point axis_{};
  std::array<Stiffness, 5> by_love_modulus_{};  ///< ∂c/∂A and so on, about the last axis
};

}  // namespace starsem::waves
