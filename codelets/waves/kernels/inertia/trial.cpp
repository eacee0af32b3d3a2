#include "codelets/registry/trial.hpp"

#include "starsem/operations/kernel_inertia.hpp"

namespace starsem::codelets::kernel_inertia {
namespace {

const TrialRegistration registration("kernel_inertia", []<class Real>(Trial<Real>& trial) {
  const auto field = [&] { return trial.template input<Vec3<Real>>(trial.nodes()); };
  trial.run(KernelInertia<Real>{field(), field(), field(),
                                trial.template modified<InertiaProducts<Real>>(trial.nodes())});
});

}  // namespace
}  // namespace starsem::codelets::kernel_inertia
