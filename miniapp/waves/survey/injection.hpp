#pragma once

#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

/// The term that lets a plane wave in through the absorbing faces, which then absorb only what
/// differs from it. Throws InputError on all ranks if one is of fluid, or the wave is too long.
template <class Real>
void inject(Wavefield<Real>& field, const PlaneWave& wave, const TimeAxis& axis);

}  // namespace starsem::waves
