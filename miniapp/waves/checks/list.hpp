// The checks of the waves.
#pragma once

#include "miniapp/workloads/checks.hpp"

namespace starsem::verification {

Findings stokes(const runtime::Engine& engine);
Findings reflection(const runtime::Engine& engine);
Findings fluid(const runtime::Engine& engine);
Findings anisotropy(const runtime::Engine& engine);
Findings attenuation(const runtime::Engine& engine);
Findings surfaces(const runtime::Engine& engine);
Findings energy(const runtime::Engine& engine);
Findings order(const runtime::Engine& engine);
Findings gradient(const runtime::Engine& engine);
Findings marine_gradient(const runtime::Engine& engine);
Findings traveltime(const runtime::Engine& engine);
Findings hessian(const runtime::Engine& engine);
Findings replay(const runtime::Engine& engine);
Findings strain(const runtime::Engine& engine);
Findings storage(const runtime::Engine& engine);
Findings rotation(const runtime::Engine& engine);
Findings sphere(const runtime::Engine& engine);
Findings prem(const runtime::Engine& engine);
Findings globe_gradient(const runtime::Engine& engine);
Findings noise(const runtime::Engine& engine);

}  // namespace starsem::verification
