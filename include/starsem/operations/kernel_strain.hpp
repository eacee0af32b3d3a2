// The kernels that are summed from strains, which come in `strain_planes`.
#pragma once

#include "starsem/operations/kernel_elastic.hpp"
#include "starsem/storage.hpp"

namespace starsem {

/// As KernelElastic, with the felt strain that ForceViscoelastic saved in place of the forward one.
template <class Real, class Stored = Real>
struct KernelViscoelastic {
  static constexpr const char* name =
      is_half<Stored> ? "kernel_viscoelastic_fp16" : "kernel_viscoelastic";

  int points;  ///< per element
  View<const Pair<Stored>> felt_strain;
  View<const Real> range;
  View<const Pair<Real>> adjoint_strain;
  View<StrainProducts<Real>> sums;
};

/// Adds e†_I e_J + e†_J e_I, or for I = J half of it, to the sum behind the kernel of each c_IJ.
/// e is the strain in Voigt order, with its last three entries doubled.
template <class Real>
struct KernelAnisotropic {
  static constexpr const char* name = "kernel_anisotropic";

  int points;  ///< per element
  View<const Pair<Real>> strain;
  View<const Pair<Real>> adjoint_strain;
  View<Real> sums;  ///< in `stiffness_entries` planes
};

}  // namespace starsem
