#include "codelets/registry/trial.hpp"

#include "codelets/shared/fields/field_operations.hpp"

namespace starsem::codelets {
namespace {

/// About as many bytes as the force moves, so that the caches favour neither.
const TrialRegistration registration("copy", []<class Real>(Trial<Real>& trial) {
  const std::size_t count = 8 * trial.nodes();
  trial.run(Copy<Real>{trial.template input<Real>(count).template as<const std::byte>(),
                       trial.template output<Real>(count).template as<std::byte>()});
});

}  // namespace
}  // namespace starsem::codelets
