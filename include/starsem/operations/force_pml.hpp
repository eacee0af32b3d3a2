// The forces within a perfectly matched layer. It stretches an axis a by
//   s_a = 1 + d_a (τ_a + 1/(α + iω)):
// a derivative along a is divided by s_a, and a flux along any other axis is multiplied by it.
#pragma once

#include "starsem/operations/force_viscoelastic.hpp"

namespace starsem {

/// 1/(α + iω) by the trapezoidal rule. It takes y to gain · (z + y), where z is a memory variable,
/// and then  z ← decay · (z + y) + y.
template <class Real>
struct Convolution {
  Real gain, decay;
  Vec3<Real> lag;  ///< τ
};

inline constexpr int solid_stretch_planes = 4;

/// The arrays of one axis a, in planes. All are empty if it is not stretched. Below, b and c are
/// the two axes that follow a, in a cycle.
template <class Real>
struct StretchedAxis {
  View<const Real> damping;  ///< d_a
  /// In a solid, with g = ∂u/∂x_a and T_ij the flux of u_i along j, the memory variables of
  /// (g_x, g_y), (g_z, T_cb), (T_ab, T_ac) and (T_bb, T_cc). In a fluid, those of (T_b, T_c).
  View<Pair<Real>> pairs;
  /// That of T_bc, which the first stretched axis lacks, since T is symmetric until then; or of g.
  View<Real> single;
};

template <class Real>
struct Stretch {
  Convolution<Real> convolution;
  StretchedAxis<Real> axis[3];
};

/// ForceViscoelastic in a layer, with or without attenuation and anisotropy.
template <class Real, class Stored = Real>
struct ForcePmlSolid : ForceViscoelastic<Real, Stored> {
  static constexpr const char* name = "force_pml_solid";

  Stretch<Real> stretch{};
};

/// ForceAcoustic in a layer. It also advances the memory variables, so it runs once per step.
template <class Real>
struct ForcePmlFluid {
  static constexpr const char* name = "force_pml_fluid";

  Elements<Real> elements;
  View<const Real> inverse_density;  ///< in one plane
  Stretch<Real> stretch;
  View<const Real> potential;
  View<Real> impulse;
  Real dt;
};

}  // namespace starsem
