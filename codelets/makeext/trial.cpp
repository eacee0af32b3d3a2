#include "codelets/trial.hpp"

#include "starsem/operations/makeext.hpp"

namespace starsem::codelets {
namespace {

const TrialRegistration vector("makeext_vector", []<class Real>(Trial<Real>& trial) {
  trial.run(MakeextVector<Real>{{1.75, -0.875, 0.125, 1.5},
                                trial.template modified<Impulse<Real>>(trial.nodes()),
                                trial.template input<Vec3<Real>>(trial.nodes()),
                                trial.template modified<Vec3<Real>>(trial.nodes())});
});

const TrialRegistration scalar("makeext_scalar", []<class Real>(Trial<Real>& trial) {
  const std::size_t count = 3 * trial.nodes();  // as many values as in the vector form
  trial.run(MakeextScalar<Real>{{1.75, -0.875, 0.125, 1.5},
                                trial.template modified<Real>(count),
                                trial.template input<Real>(count),
                                trial.template modified<Real>(count)});
});

}  // namespace
}  // namespace starsem::codelets
