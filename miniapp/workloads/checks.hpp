// Checks against analytic solutions and identities. `starsem verify` and the tests both run them.
#pragma once

#include "miniapp/runtime/machine/engine.hpp"

namespace starsem::verification {

struct Finding {
  std::string what;
  double error, tolerance;

  bool passes() const { return error <= tolerance; }
};

using Findings = std::vector<Finding>;

struct Check {
  std::string_view name;
  Findings (*run)(const runtime::Engine&);
  bool is_long = false;  ///< it takes minutes without a GPU
};

std::vector<Check> all_checks();

/// Uses several blocks unless the engine names a number, so that halos are checked too.
Findings run_check(const Check& check, runtime::Engine engine);

/// The engine for the parts of a check in FP64, which a variant chosen for FP32 may not serve.
runtime::Engine with_default_variants(runtime::Engine engine);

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
Findings transport(const runtime::Engine& engine);
Findings flow(const runtime::Engine& engine);
Findings fd2d(const runtime::Engine& engine);
Findings fd2d_halves(const runtime::Engine& engine);
Findings icon(const runtime::Engine& engine);

}  // namespace starsem::verification
