// `tuned` moves 4.4 kB per element, and `stored`, with its stored geometry, 8.9 kB.
#include "codelets/cpu/cpu.hpp"

#include "codelets/cpu/batches.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/force/elastic/formula.hpp"

namespace starsem::codelets::force_elastic {
namespace {

using namespace degree4;

Prepared prepare_tuned(const ForceElastic<float>& op) {
  return Batches<2>::prepare(op.elements, [&](std::size_t index) { return op.moduli[index]; });
}

void tuned(const ForceElastic<float>& op, const Launch& launch) {
  Batches<2>::add(op, launch,
                  []<class T>(const Metric<T>& m, const T* own, const Frame<T>& du, float weight) {
                    return elastic_flux(m, du, {own[0], own[1]}, weight);
                  });
}

Prepared prepare_stored(const ForceElastic<float>& op) {
  struct Stored {
    float kappa, mu;
    Frame<float> cofactors;
  };
  return Batches<11>::prepare(op.elements, [&](std::size_t index) {
    return Stored{op.moduli[index].kappa, op.moduli[index].mu,
                  unit_cofactors(ElementPoint(op.elements, index).geometry())};
  });
}

void stored(const ForceElastic<float>& op, const Launch& launch) {
  Batches<11>::add(
      op, launch,
      []<class T>(const Metric<T>& /*m*/, const T* own, const Frame<T>& du, float weight) {
        return elastic_flux({*reinterpret_cast<const Frame<T>*>(own + 2), T{} + 1}, du,
                            {own[0], own[1]}, weight);
      });
}

const Registration registration([](Registry& registry) {
  add_reference<ForceReference<ForceElastic>, Cpu>(registry);
  registry.add({"tuned", Device::cpu, degree, degree}, tuned, prepare_tuned);
  registry.add(
      {"stored", Device::cpu, degree, degree, /*deterministic=*/true, /*takes_curved=*/true},
      stored, prepare_stored);
});

}  // namespace
}  // namespace starsem::codelets::force_elastic
