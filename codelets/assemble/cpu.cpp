#include "codelets/common/cpu.hpp"

#include <algorithm>
#include <functional>

#include "codelets/assemble/formula.hpp"
#include "codelets/builtin.hpp"

namespace starsem::codelets {
namespace {

/// One pass, with the layout known to the compiler. The terms lie in short runs in other cores'
/// caches, so about one in each cache line is asked for well ahead.
template <class Real, int Components, std::size_t PartStride, std::size_t SumStride>
void add_items(const Assemble<Real> op) {
  constexpr std::size_t group = 4;
  constexpr std::size_t lookahead = 128;
  const auto item_of = [&](std::size_t t) {
    return &op.parts[op.terms[t].part][op.terms[t].item * PartStride];
  };
  std::size_t t = op.first_term[0];
  for (std::size_t first = 0; first < op.size(); first += group) {
    if (t + lookahead + 1 < op.terms.size) {
      __builtin_prefetch(item_of(t + lookahead));
      __builtin_prefetch(item_of(t + lookahead + 1));
    }
    for (std::size_t s = first; s < std::min(first + group, op.size()); ++s) {
      Real sum[Components];
      for (int c = 0; c < Components; ++c) sum[c] = item_of(t)[c];
      for (const std::size_t end = op.first_term[s + 1]; ++t < end;) {
        for (int c = 0; c < Components; ++c) sum[c] += item_of(t)[c];
      }
      for (int c = 0; c < Components; ++c) op.sums[s * SumStride + c] = sum[c];
    }
  }
}

template <class Real, int Components, int PartStride, int SumStride>
bool add_if_laid_out(const Assemble<Real>& op) {
  if (op.components != Components || op.part_stride != PartStride || op.sum_stride != SumStride)
    return false;
  add_items<Real, Components, PartStride, SumStride>(op);
  return true;
}

/// Any layout, a whole item at a time.
template <class Real>
void add_rows(const Assemble<Real>& op) {
  const auto item_of = [&](std::size_t t) {
    return &op.parts[op.terms[t].part][std::size_t{1} * op.terms[t].item * op.part_stride];
  };
  for (std::size_t s = 0; s < op.size(); ++s) {
    Real* sum = &op.sums[s * op.sum_stride];
    std::copy_n(item_of(op.first_term[s]), op.components, sum);
    for (LocalId t = op.first_term[s] + 1; t < op.first_term[s + 1]; ++t)
      std::transform(sum, sum + op.components, item_of(t), sum, std::plus{});
  }
}

/// Knows the layouts of a wave's time step.
template <class Real>
void tuned(const Assemble<Real>& op, const Launch& /*launch*/) {
  const bool is_done = add_if_laid_out<Real, 3, 3, 4>(op) || add_if_laid_out<Real, 3, 4, 3>(op) ||
                       add_if_laid_out<Real, 3, 3, 3>(op) || add_if_laid_out<Real, 1, 1, 1>(op);
  if (!is_done) add_rows(op);
}

const Registration registration([](Registry& registry) {
  add_reference<AssembleReference, Cpu>(registry);
  registry.add({.name = "tuned"}, tuned<float>);
  registry.add({.name = "tuned"}, tuned<double>);
});

}  // namespace
}  // namespace starsem::codelets
