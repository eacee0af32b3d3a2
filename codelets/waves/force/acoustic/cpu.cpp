#include "codelets/cpu/cpu.hpp"

#include "codelets/cpu/batches.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/force/acoustic/formula.hpp"

namespace starsem::codelets::force_acoustic {
namespace {

using namespace degree4;

Prepared prepare_tuned(const ForceAcoustic<float>& op) {
  return Batches<1>::prepare(op.elements,
                             [&](std::size_t index) { return op.inverse_density[index]; });
}

/// It moves 1.9 kB per element.
void tuned(const ForceAcoustic<float>& op, const Launch& launch) {
  Batches<1>::add(op, launch, [](const auto& m, const auto* own, const auto& d, float weight) {
    return acoustic_flux(m, d, *own, weight);
  });
}

const Registration registration([](Registry& registry) {
  add_reference<ForceReference<ForceAcoustic>, Cpu>(registry);
  registry.add({"tuned", Device::cpu, degree, degree}, tuned, prepare_tuned);
});

}  // namespace
}  // namespace starsem::codelets::force_acoustic
