#include "codelets/waves/force/viscoelastic/trial.hpp"

namespace starsem::codelets::force_viscoelastic {
namespace {

const TrialRegistration native("force_viscoelastic", []<class Real>(Trial<Real>& trial) {
  draw_viscoelastic<Real>(trial, [&](const auto& op) { trial.run(op); });
});
const TrialRegistration halves("force_viscoelastic_fp16", []<class Real>(Trial<Real>& trial) {
  draw_viscoelastic<Half>(trial, [&](const auto& op) { trial.run(op); });
});

}  // namespace
}  // namespace starsem::codelets::force_viscoelastic
