#include "codelets/registry/trial.hpp"

#include "starsem/operations/update_fluid.hpp"

namespace starsem::codelets::update_fluid {
namespace {

/// Has nodes of every kind, and runs with and without a snapshot in turn.
const TrialRegistration registration("update_fluid", []<class Real>(Trial<Real>& trial) {
  for (const bool saves : {false, true}) {
    const std::size_t nodes = trial.nodes();
    const std::size_t tracked = nodes / 5;
    trial.run(UpdateFluid<Real>{
        trial.template modified<Real>(nodes), trial.template modified<Real>(nodes),
        trial.template input<Real>(nodes), trial.template modified<Real>(tracked),
        trial.template input<Real>(tracked / 2), trial.template output<Real>(saves ? tracked : 0),
        trial.template output<Real>(saves ? tracked : 0), 0.75});
  }
});

}  // namespace
}  // namespace starsem::codelets::update_fluid
