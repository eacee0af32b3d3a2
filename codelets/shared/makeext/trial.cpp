#include "codelets/registry/trial.hpp"

#include "starsem/operations/makeext.hpp"

namespace starsem::codelets::shared_makeext {
namespace {

const TrialRegistration vector("makeext_vector", []<class Real>(Trial<Real>& trial) {
  trial.run(MakeextVector<Real>{{1.75, -0.875, 0.125, 1.5},
                                trial.template modified<Impulse<Real>>(trial.nodes()),
                                trial.template input<Vec3<Real>>(trial.nodes()),
                                trial.template modified<Vec3<Real>>(trial.nodes())});
});

/// The second call reads the halves that the first has stored.
const TrialRegistration halves("makeext_vector_fp16", []<class Real>(Trial<Real>& trial) {
  using Role = TrialHost::Role;
  const MakeextVectorFp16<Real> op{
      {1.75, -0.875, 0.125, 1.5},
      trial.template modified<Impulse<Real>>(trial.nodes()),
      trial.template pairs<Half>(Role::read, 2 * trial.nodes()).template as<const HalfVec3>(),
      trial.template pairs<Half>(Role::modified, 2 * trial.nodes()).template as<HalfVec3>()};
  trial.run(op);
  trial.run(op);
});

const TrialRegistration scalar("makeext_scalar", []<class Real>(Trial<Real>& trial) {
  const std::size_t count = 3 * trial.nodes();  // as many values as in the vector form
  trial.run(MakeextScalar<Real>{{1.75, -0.875, 0.125, 1.5},
                                trial.template modified<Real>(count),
                                trial.template input<Real>(count),
                                trial.template modified<Real>(count)});
});

}  // namespace
}  // namespace starsem::codelets::shared_makeext
