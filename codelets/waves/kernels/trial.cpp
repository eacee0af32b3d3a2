#include "codelets/registry/trial.hpp"

#include "codelets/waves/kernels/inertia_batch.hpp"
#include "starsem/operations/kernel_acoustic.hpp"
#include "starsem/operations/kernel_inertia.hpp"
#include "starsem/operations/kernel_strain.hpp"
#include "starsem/operations/strain.hpp"

namespace starsem::codelets::kernels {
namespace {

const TrialRegistration acoustic("kernel_acoustic", []<class Real>(Trial<Real>& trial) {
  const auto field = trial.input(trial.nodes(), {-0.125, 0.125});
  trial.run(
      KernelAcoustic<Real>{trial.elements(), field, field, field, trial.modified(trial.points())});
});

const TrialRegistration elastic("kernel_elastic", []<class Real>(Trial<Real>& trial) {
  const auto field = trial.input(trial.nodes(), {-0.125, 0.125});  // for strains near 1
  trial.run(KernelElastic<Real>{trial.elements(), field, field, trial.modified(trial.points())});
});

const TrialRegistration inertia("kernel_inertia", []<class Real>(Trial<Real>& trial) {
  const auto field = trial.input(trial.nodes());
  trial.run(KernelInertia<Real>{field, field, field, trial.modified(trial.nodes())});
});

const TrialRegistration batch("kernel_inertia_batch", []<class Real>(Trial<Real>& trial) {
  constexpr int steps = 8;
  const std::size_t nodes = trial.nodes() / 2;
  KernelInertiaBatch<Real> op{
      steps, {}, {}, trial.modified(nodes), trial.modified(nodes), trial.modified(nodes), 0.75};
  const auto field = [&]() -> View<const Vec3<Real>> { return trial.input(nodes); };
  for (int step = 0; step <= steps; ++step) op.displacement[step] = field().data;
  for (int step = 0; step < steps; ++step) op.adjoint_velocity[step] = field().data;
  trial.run(op);
});

const TrialRegistration of_strain("strain", []<class Real>(Trial<Real>& trial) {
  trial.run(Strain<Real>{trial.elements(), trial.input(trial.nodes()),
                         trial.output(strain_planes * trial.plane_items())});
});

const TrialRegistration lossy("kernel_viscoelastic",
                              []<class Real, class Stored = Real>(Trial<Real>& trial) {
                                const auto strain =
                                    trial.input(strain_planes * trial.plane_items());
                                trial.run(KernelViscoelastic<Real, Stored>{
                                    trial.points_per_element(), strain,
                                    trial.input(is_half<Stored> ? trial.plane_items() : 0), strain,
                                    trial.modified(trial.points())});
                              });

const TrialRegistration anisotropic("kernel_anisotropic", []<class Real>(Trial<Real>& trial) {
  const auto strain = trial.input(strain_planes * trial.plane_items());
  trial.run(KernelAnisotropic<Real>{trial.points_per_element(), strain, strain,
                                    trial.modified(stiffness_entries * trial.plane_items())});
});

}  // namespace
}  // namespace starsem::codelets::kernels
