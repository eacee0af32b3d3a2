// The checks of transport, flow, fd2d and icon.
#pragma once

#include "miniapp/verify/checks.hpp"

namespace starsem::verification {

Findings transport(const runtime::Engine& engine);
Findings flow(const runtime::Engine& engine);
Findings fd2d(const runtime::Engine& engine);
Findings fd2d_halves(const runtime::Engine& engine);
Findings icon(const runtime::Engine& engine);

}  // namespace starsem::verification
