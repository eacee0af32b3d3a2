#include "codelets/registry/trial.hpp"

#include "starsem/operations/force_acoustic.hpp"

namespace starsem::codelets::force_acoustic {
namespace {

const TrialRegistration registration("force_acoustic", []<class Real>(Trial<Real>& trial) {
  trial.run(ForceAcoustic<Real>{trial.elements(),
                                trial.template input<Real>(trial.points(), {1, 2}),
                                trial.template input<Real>(trial.nodes()),
                                trial.template modified<Real>(trial.nodes()), 0.75});
});

}  // namespace
}  // namespace starsem::codelets::force_acoustic
