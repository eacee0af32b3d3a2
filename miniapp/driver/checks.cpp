#include "miniapp/workloads/checks.hpp"

#include <algorithm>

#include "codelets/registry/builtin.hpp"

namespace starsem::verification {

std::vector<Check> all_checks() {
  return {{"stokes", stokes},
          {"reflection", reflection},
          {"fluid", fluid},
          {"anisotropy", anisotropy},
          {"attenuation", attenuation},
          {"surfaces", surfaces},
          {"energy", energy},
          {"order", order},
          {"gradient", gradient},
          {"marine-gradient", marine_gradient},
          {"traveltime", traveltime},
          {"hessian", hessian},
          {"replay", replay},
          {"strain", strain},
          {"storage", storage},
          {"rotation", rotation},
          {"sphere", sphere},
          {"prem", prem, /*is_long=*/true},
          {"globe-gradient", globe_gradient},
          {"noise", noise},
          {"transport", transport},
          {"flow", flow},
          {"fd2d", fd2d},
          {"fd2d-halves", fd2d_halves},
          {"icon", icon}};
}

Findings run_check(const Check& check, runtime::Engine engine) {
  engine.blocks = engine.blocks.value_or(std::clamp(engine.world().size(), 4, 16));
  engine.shows_progress = false;
  return check.run(engine);
}

runtime::Engine with_default_variants(runtime::Engine engine) {
  engine.selection = codelets::Selection(codelets::builtin_variants());
  return engine;
}

}  // namespace starsem::verification
