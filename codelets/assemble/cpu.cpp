#include "codelets/common/cpu.hpp"

#include <algorithm>

#include "codelets/assemble/formula.hpp"
#include "codelets/builtin.hpp"

namespace starsem::codelets {
namespace {

/// One pass, with the components of a sum side by side in a register. The terms lie in short runs
/// in other cores' caches, so they are asked for well ahead.
template <class Real, int Components>
void add_items(const Assemble<Real> op) {
  constexpr std::size_t lookahead = 128;
  const auto item_of = [&](std::size_t t) {
    const Term term = op.terms[t];
    return &op.parts[term.part][static_cast<std::size_t>(term.item) * op.part_stride];
  };
  for (std::size_t s = 0; s < op.size(); ++s) {
    Real sum[Components] = {};
    for (LocalId t = op.first_term[s]; t < op.first_term[s + 1]; ++t) {
      __builtin_prefetch(item_of(std::min(t + lookahead, op.terms.size - 1)));
      const Real* item = item_of(t);
      for (int c = 0; c < Components; ++c) sum[c] += item[c];
    }
    for (int c = 0; c < Components; ++c) op.sums[s * op.sum_stride + c] = sum[c];
  }
}

template <class Real>
void tuned(const Assemble<Real>& op, const Launch& /*launch*/) {
  constexpr void (*by_components[])(Assemble<Real>) = {add_items<Real, 1>, add_items<Real, 2>,
                                                       add_items<Real, 3>, add_items<Real, 4>};
  by_components[op.components - 1](op);
}

const Registration registration([](Registry& registry) {
  add_reference<AssembleReference, Cpu>(registry);
  registry.add({.name = "tuned"}, tuned<float>);
  registry.add({.name = "tuned"}, tuned<double>);
});

}  // namespace
}  // namespace starsem::codelets
