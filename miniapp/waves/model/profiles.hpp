// Published models of the crust and the mantle that depend on the depth alone, and a rule for Q.
#pragma once

#include "miniapp/waves/model/medium.hpp"

namespace starsem::waves {

enum class Profile : std::uint8_t { prem, socal, cascadia };

/// The first layer goes on upwards, and the last downwards. PREM ends with the mantle.
Medium medium_of(Profile profile, double depth);
/// Of its 1/Q.
double largest_loss(Profile profile);

inline constexpr double least_olsen_q = 40;

/// Olsen, Day and Bradley's Qs = ratio·vs and Qp = 1.5 Qs, of 2003, in the form that SPECFEM3D has.
Loss olsen_loss(const Medium& solid, double ratio);

}  // namespace starsem::waves
