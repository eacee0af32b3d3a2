#include "codelets/registry/trial.hpp"

#include <cmath>

#include "starsem/operations/fd2d.hpp"

namespace starsem::codelets::fd2d {
namespace {

template <class Operation, class Stored, class Real>
void run_strip(Trial<Real>& trial, int nx, int nz) {
  constexpr int own = Operation::components;
  const std::size_t column = nz;
  trial.run(Operation{{nx, nz, 0, nx, trial.template stored_result<Stored>(own * column * nx),
                       trial.template stored_input<Stored>((5 - own) * column * nx),
                       trial.template stored_input<Stored>((5 - own) * column * 2),
                       trial.template stored_input<Stored>((5 - own) * column * 2),
                       trial.template stored_input<Stored>(own * column * nx, {0.1, 0.5}),
                       trial.template stored_input<Stored>(nx, {0.9, 1}),
                       trial.template stored_input<Stored>(nz, {0.9, 1})}});
}

/// A square of about three cells for each node. A small trial also has columns of an awkward
/// length.
template <template <class, class> class Operation, class Stored, class Real>
void run_strips(Trial<Real>& trial) {
  const int side = static_cast<int>(std::sqrt(3 * trial.nodes()));
  const int multiple = side < 1000 ? 8 : 256;
  run_strip<Operation<Real, Stored>, Stored>(trial, side, (side / multiple + 1) * multiple);
  if (side < 200) run_strip<Operation<Real, Stored>, Stored>(trial, 5, 22);
}

const TrialRegistration velocity("fd2d_velocity", []<class Real>(Trial<Real>& trial) {
  run_strips<Fd2dVelocity, Real>(trial);
});
const TrialRegistration stress("fd2d_stress", []<class Real>(Trial<Real>& trial) {
  run_strips<Fd2dStress, Real>(trial);
});
const TrialRegistration velocity_fp16("fd2d_velocity_fp16", []<class Real>(Trial<Real>& trial) {
  run_strips<Fd2dVelocity, Half>(trial);
});
const TrialRegistration stress_fp16("fd2d_stress_fp16", []<class Real>(Trial<Real>& trial) {
  run_strips<Fd2dStress, Half>(trial);
});

}  // namespace
}  // namespace starsem::codelets::fd2d
