#include "codelets/waves/force/viscoelastic/trial.hpp"

#include "starsem/operations/force_curved_solid.hpp"

namespace starsem::codelets::force_curved_solid {
namespace {

template <class Stored, class Real>
void run_curved_solid(Trial<Real>& trial) {
  draw_viscoelastic<Stored>(trial, [&](ForceViscoelastic<Real, Stored> op) {
    const std::size_t points = trial.plane_items();
    op.elements.curved = trial.template input<Pair<Real>>(metric_planes * points, {0.5, 1});
    const int planes = op.relaxation.solids == 2 ? 0 : gravity_planes;
    trial.run(
        ForceCurvedSolid<Real, Stored>{op, trial.template input<Pair<Real>>(planes * points)});
  });
}

const TrialRegistration curved_native("force_curved_solid", []<class Real>(Trial<Real>& trial) {
  run_curved_solid<Real>(trial);
});
const TrialRegistration curved_halves("force_curved_solid_fp16",
                                      []<class Real>(Trial<Real>& trial) {
                                        run_curved_solid<Half>(trial);
                                      });

}  // namespace
}  // namespace starsem::codelets::force_curved_solid
