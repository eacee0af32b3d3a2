#include "codelets/registry/trial.hpp"

#include "starsem/operations/kernel_strain.hpp"

namespace starsem::codelets::kernel_strain_products {
namespace {

template <class Stored, class Real>
View<const Pair<Stored>> strain(Trial<Real>& trial) {
  return trial.template pairs<Stored>(TrialHost::Role::read, strain_planes * trial.plane_items());
}

template <class Stored, class Real>
void run_viscoelastic(Trial<Real>& trial) {
  trial.run(KernelViscoelastic<Real, Stored>{
      trial.points_per_element(), strain<Stored>(trial),
      trial.template input<Real>(is_half<Stored> ? trial.plane_items() : 0), strain<Real>(trial),
      trial.template modified<StrainProducts<Real>>(trial.points())});
}

const TrialRegistration native("kernel_viscoelastic", []<class Real>(Trial<Real>& trial) {
  run_viscoelastic<Real>(trial);
});
const TrialRegistration halves("kernel_viscoelastic_fp16", []<class Real>(Trial<Real>& trial) {
  run_viscoelastic<Half>(trial);
});

const TrialRegistration anisotropic("kernel_anisotropic", []<class Real>(Trial<Real>& trial) {
  trial.run(KernelAnisotropic<Real>{
      trial.points_per_element(), strain<Real>(trial), strain<Real>(trial),
      trial.template modified<Real>(stiffness_entries * trial.plane_items())});
});

}  // namespace
}  // namespace starsem::codelets::kernel_strain_products
