#include "codelets/registry/trial.hpp"

#include "starsem/operations/kernel_acoustic.hpp"

namespace starsem::codelets::kernel_acoustic {
namespace {

const TrialRegistration registration("kernel_acoustic", []<class Real>(Trial<Real>& trial) {
  const auto field = [&] { return trial.template input<Real>(trial.nodes(), {-0.125, 0.125}); };
  trial.run(KernelAcoustic<Real>{trial.elements(), field(), field(), field(),
                                 trial.template modified<FluidProducts<Real>>(trial.points())});
});

}  // namespace
}  // namespace starsem::codelets::kernel_acoustic
