#include "codelets/registry/trial.hpp"

#include "starsem/operations/force_elastic.hpp"

namespace starsem::codelets::force_elastic {
namespace {

const TrialRegistration registration("force_elastic", []<class Real>(Trial<Real>& trial) {
  trial.run(ForceElastic<Real>{trial.elements(),
                               trial.template input<Moduli<Real>>(trial.points(), {1, 2}),
                               trial.template input<Vec3<Real>>(trial.nodes()),
                               trial.template modified<Impulse<Real>>(trial.nodes()), 0.75});
});

}  // namespace
}  // namespace starsem::codelets::force_elastic
