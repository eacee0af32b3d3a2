#include "codelets/registry/trial.hpp"

#include "starsem/operations/kernel_elastic.hpp"

namespace starsem::codelets::kernel_elastic {
namespace {

const TrialRegistration registration("kernel_elastic", []<class Real>(Trial<Real>& trial) {
  const Range strains_near_one{-0.125, 0.125};
  trial.run(KernelElastic<Real>{trial.elements(),
                                trial.template input<Vec3<Real>>(trial.nodes(), strains_near_one),
                                trial.template input<Vec3<Real>>(trial.nodes(), strains_near_one),
                                trial.template modified<StrainProducts<Real>>(trial.points())});
});

}  // namespace
}  // namespace starsem::codelets::kernel_elastic
