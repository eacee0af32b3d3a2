#include <algorithm>

#include "codelets/cpu/simd.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/shared/assemble.hpp"
#include "codelets/shared/makeext.hpp"

namespace starsem::codelets::shared {
namespace {

/// In a *stretch* of sums, each has the terms of the one before, one item on. The notes are the
/// first sum of each stretch, and then the number of sums.
template <class Real>
Prepared find_stretches(const Assemble<Real>& op) {
  const auto terms_of = [&](std::size_t s) {
    return op.terms.slice(op.first_term[s], op.first_term[s + 1] - op.first_term[s]);
  };
  const auto follows = [](const Term& term, const Term& before) {
    return term.part == before.part && term.item == before.item + 1;
  };
  Prepared prepared;
  for (std::size_t s = 0; s <= op.size(); ++s) {
    if (s == 0 || s == op.size() || !std::ranges::equal(terms_of(s), terms_of(s - 1), follows))
      prepared.notes.push_back(static_cast<std::int64_t>(s));
  }
  return prepared;
}

struct Layout {
  int components, part_stride, sum_stride;

  bool operator==(const Layout&) const = default;
};

/// Streams through each stretch, and so reads the tables only where one begins. A piece of it stays
/// in the first-level cache while its terms are added.
template <class Real>
STARSEM_INLINE void add_stretches(const Assemble<Real>& op, View<const std::int64_t> starts,
                                  const Layout layout) {
  constexpr std::size_t piece = 512;
  for (std::size_t k = 0; k + 1 < starts.size; ++k) {
    const auto first = static_cast<std::size_t>(starts[k]);
    const std::size_t end = std::min<std::size_t>(starts[k + 1], op.size());
    for (std::size_t s = first; s < end; s += piece) {
      Real* __restrict sums = &op.sums[s * layout.sum_stride];
      const std::size_t count = std::min(piece, end - s);
      const auto take = [&](const Term& term, const auto& combine) __attribute__((always_inline)) {
        const Real* __restrict items =
            &op.parts[term.part][(term.item + s - first) * layout.part_stride];
        for (std::size_t i = 0; i < count; ++i) {
          for (int c = 0; c < layout.components; ++c)
            combine(sums[i * layout.sum_stride + c], items[i * layout.part_stride + c]);
        }
      };
      take(op.terms[op.first_term[first]], [](Real& sum, Real value) { sum = value; });
      for (LocalId t = op.first_term[first] + 1; t < op.first_term[first + 1]; ++t)
        take(op.terms[t], [](Real& sum, Real value) { sum += value; });
    }
  }
}

/// The compiler knows the layouts of a wave's time step.
template <class Real>
void assemble(const Assemble<Real>& op, const Launch& launch) {
  const Layout layout{op.components, op.part_stride, op.sum_stride};
  if (layout == Layout{3, 3, 4}) return add_stretches(op, launch.notes, {3, 3, 4});
  if (layout == Layout{3, 4, 3}) return add_stretches(op, launch.notes, {3, 4, 3});
  if (layout == Layout{3, 3, 3}) return add_stretches(op, launch.notes, {3, 3, 3});
  if (layout == Layout{1, 1, 1}) return add_stretches(op, launch.notes, {1, 1, 1});
  add_stretches(op, launch.notes, layout);
}

/// One node per lane. It moves 68 B per node in FP32.
template <class Real>
void makeext_vector(const MakeextVector<Real>& op, const Launch& /*launch*/) {
  for_each_simd(op.value.size, [op](std::size_t i) {
    extrapolate(op.weights, op.value[i].sum.x, op.previous[i].x, op.oldest[i].x);
    extrapolate(op.weights, op.value[i].sum.y, op.previous[i].y, op.oldest[i].y);
    extrapolate(op.weights, op.value[i].sum.z, op.previous[i].z, op.oldest[i].z);
  });
}

/// One value per lane. It moves 20 B per value in FP32.
template <class Real>
void makeext_scalar(const MakeextScalar<Real>& op, const Launch& /*launch*/) {
  for_each_simd(op.value.size, [op](std::size_t i) {
    extrapolate(op.weights, op.value[i], op.previous[i], op.oldest[i]);
  });
}

template <class Real>
void add_variants(Registry& registry) {
  registry.add({.name = "tuned"}, assemble<Real>, find_stretches<Real>);
  registry.add({.name = "tuned"}, makeext_vector<Real>);
  registry.add({.name = "tuned"}, makeext_scalar<Real>);
}

const Registration in_fp32(add_variants<float>);
const Registration in_fp64(add_variants<double>);

}  // namespace
}  // namespace starsem::codelets::shared
