#include "codelets/registry/trial.hpp"

#include "starsem/operations/strain.hpp"

namespace starsem::codelets::kernel_strain {
namespace {

const TrialRegistration registration("strain", []<class Real>(Trial<Real>& trial) {
  trial.run(Strain<Real>{trial.elements(), trial.template input<Vec3<Real>>(trial.nodes()),
                         trial.template output<Pair<Real>>(strain_planes * trial.plane_items())});
});

}  // namespace
}  // namespace starsem::codelets::kernel_strain
