#include "codelets/registry/trial.hpp"

#include "starsem/operations/force_curved_fluid.hpp"

namespace starsem::codelets::force_curved_fluid {
namespace {

const TrialRegistration registration("force_curved_fluid", []<class Real>(Trial<Real>& trial) {
  const std::size_t points = trial.plane_items();
  Elements<Real> elements = trial.elements();
  elements.curved = trial.template input<Pair<Real>>(metric_planes * points, {0.5, 1});
  trial.run(ForceCurvedFluid<Real>{elements, trial.template input<Real>(points, {1, 2}),
                                   trial.template modified<Pair<Real>>(points), 0.25,
                                   trial.template input<Real>(trial.nodes()),
                                   trial.template modified<Real>(trial.nodes()), 0.75});
});

}  // namespace
}  // namespace starsem::codelets::force_curved_fluid
