#include "codelets/registry/trial.hpp"

#include "starsem/operations/assemble.hpp"

namespace starsem::codelets::shared_assemble {
namespace {

/// Each sum has two terms, from more parts than a block of a box has neighbours.
template <class Real>
void run_assembly(Trial<Real>& trial, int components, int sum_stride, std::size_t nodes) {
  constexpr std::size_t part_count = 36;
  const std::size_t items = 1 + nodes / 8 / part_count;
  const std::size_t sums = items * part_count / 2;
  std::vector<View<const Real>> parts(part_count);
  for (View<const Real>& part : parts) part = trial.template input<Real>(items * components);
  const auto term = [&](std::size_t t) {
    return Term{static_cast<LocalId>(t / 2 / items + t % 2 * part_count / 2),
                static_cast<LocalId>((t / 2 + t % 2) % items)};
  };
  trial.run(Assemble<Real>{
      components, components, sum_stride, view_of(parts),
      trial.table(sums + 1, [](std::size_t s) { return static_cast<LocalId>(2 * s); }),
      trial.table(2 * sums, term), trial.template modified<Real>(sums * sum_stride)});
}

const TrialRegistration registration("assemble", []<class Real>(Trial<Real>& trial) {
  run_assembly(trial, 3, 4, trial.nodes());
  run_assembly(trial, 1, 1, trial.nodes());
  run_assembly(trial, 10, 12, 0);
});

}  // namespace
}  // namespace starsem::codelets::shared_assemble
