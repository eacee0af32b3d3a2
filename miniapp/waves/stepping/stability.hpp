#pragma once

#include "miniapp/waves/domain/body.hpp"

namespace starsem::waves {

/// The largest stable time step of the problem's scheme, from the highest frequency of the mesh.
/// The estimate can be up to about a percent too large, but not too small.
template <class Real>
double stability_limit(const Body<Real>& body);

/// Whether a random field stays bounded for `trial_steps`, which are a little longer than `dt`.
/// This serves a body with levels. All ranks call it.
template <class Real>
bool passes_trial(const Body<Real>& body, double dt);

}  // namespace starsem::waves
