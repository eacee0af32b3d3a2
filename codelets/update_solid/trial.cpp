#include "codelets/trial.hpp"

#include "starsem/operations/update_solid.hpp"

namespace starsem::codelets {
namespace {

/// Has nodes of every kind, and runs with and without a snapshot in turn.
const TrialRegistration registration("update_solid", []<class Real>(Trial<Real>& trial) {
  for (const bool saves : {false, true}) {
    const std::size_t nodes = trial.nodes() / 2;
    const std::size_t tracked = nodes / 5;
    trial.run(UpdateSolid<Real>{
        trial.template modified<Vec3<Real>>(nodes), trial.template modified<Impulse<Real>>(nodes),
        trial.template modified<Vec3<Real>>(tracked), trial.template input<Sym3<Real>>(tracked / 2),
        trial.template output<Vec3<Real>>(saves ? tracked : 0),
        trial.template output<Vec3<Real>>(saves ? tracked : 0), 0.75});
  }
});

}  // namespace
}  // namespace starsem::codelets
