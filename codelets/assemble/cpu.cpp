#include "codelets/common/cpu.hpp"

#include "codelets/assemble/formula.hpp"
#include "codelets/builtin.hpp"

namespace starsem::codelets {
namespace {

/// One pass, with the components of a sum side by side in a register.
template <class Real, int Components>
void add_items(const Assemble<Real>& op) {
  for (std::size_t s = 0; s < op.size(); ++s) {
    Real sum[Components] = {};
    for (LocalId t = op.first_term[s]; t < op.first_term[s + 1]; ++t) {
      const Term term = op.terms[t];
      const Real* item = &op.parts[term.part][static_cast<std::size_t>(term.item) * op.part_stride];
      for (int c = 0; c < Components; ++c) sum[c] += item[c];
    }
    for (int c = 0; c < Components; ++c) op.sums[s * op.sum_stride + c] = sum[c];
  }
}

template <class Real>
void tuned(const Assemble<Real>& op, const Launch& /*launch*/) {
  constexpr void (*by_components[])(const Assemble<Real>&) = {
      add_items<Real, 1>, add_items<Real, 2>, add_items<Real, 3>, add_items<Real, 4>};
  by_components[op.components - 1](op);
}

const Registration registration([](Registry& registry) {
  add_reference<AssembleReference, Cpu>(registry);
  registry.add({.name = "tuned"}, tuned<float>);
  registry.add({.name = "tuned"}, tuned<double>);
});

}  // namespace
}  // namespace starsem::codelets
