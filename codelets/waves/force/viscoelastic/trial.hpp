#pragma once

#include "codelets/registry/trial.hpp"
#include "starsem/operations/force_viscoelastic.hpp"

namespace starsem::codelets {

/// Calls run(arguments) with three solids; and on a small mesh, where it does not blur the timing,
/// with all the rest.
template <class Stored, class Real, class Run>
void draw_viscoelastic(Trial<Real>& trial, const Run& run) {
  using Role = TrialHost::Role;
  const std::size_t points = trial.plane_items();
  const auto pairs = [&](Role role, int planes, Range range) {
    return trial.template pairs<Stored>(role, planes * points, range);
  };
  const auto draw = [&](int solids, bool is_anisotropic, bool saves) {
    Relaxation<Real> relaxation{solids, {}};
    for (int l = 0; l < solids; ++l) {
      relaxation.solid[l] = {Real(0.875 - 0.125 * l), 0.0625, 0.125, {1.5, -0.5, 0.25, 0.125}};
    }
    const Elements<Real> elements = trial.elements();
    const std::size_t ranges = is_half<Stored> && solids > 0 ? points : 0;
    run(ForceViscoelastic<Real, Stored>{
        elements, pairs(Role::read, 1, {1, 2}),
        trial.template input<Moduli<Real>>(is_half<Stored> ? elements.size() : 0, {1, 2}),
        pairs(Role::read, is_anisotropic ? stiffness_planes : 0, {}),
        pairs(Role::read, solids > 0 ? 1 : 0, {0, 0.25}), relaxation,
        pairs(Role::modified, strain_planes * solids, {}),
        trial.template modified<Real>(ranges, {0.25, 0.5}),
        pairs(Role::written, saves ? strain_planes : 0, {}),
        trial.template output<Real>(saves ? ranges : 0),
        trial.template input<Vec3<Real>>(trial.nodes()),
        trial.template modified<Impulse<Real>>(trial.nodes()), 0.75});
  };
  draw(3, false, false);
  if (points > 100'000) return;
  draw(0, true, false);
  draw(2, true, true);
}

}  // namespace starsem::codelets
