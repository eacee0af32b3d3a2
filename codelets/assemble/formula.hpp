#pragma once

#include "starsem/operations/assemble.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// Adds to component c of sum s the terms from `count` parts, which begin with number `first`.
/// The sum starts afresh with part 0.
template <class Real>
STARSEM_INLINE void add_parts(const Assemble<Real>& op, std::size_t s, int c,
                              const Real* const* parts, int first, int count) {
  Real& target = op.sums[s * op.sum_stride + c];
  Real sum = first == 0 ? 0 : target;
  for (LocalId t = op.first_term[s]; t < op.first_term[s + 1]; ++t) {
    const Term term = op.terms[t];
    if (term.part >= first && term.part < first + count) {
      const Real value = parts[term.part - first][std::size_t{1} * term.item * op.part_stride + c];
      sum = t == op.first_term[s] ? value : sum + value;
    }
  }
  target = sum;
}

/// One pass over the sums for each part.
struct AssembleReference {
  template <class Target, class Real>
  static void run(const Assemble<Real>& op, const Launch& launch) {
    for (int part = 0; part < static_cast<int>(op.parts.size); ++part) {
      const Real* values = op.parts[part].data;
      Target::for_each(launch, op.size(), [op, part, values] STARSEM_HOST_DEVICE(std::size_t s) {
        for (int c = 0; c < op.components; ++c) add_parts(op, s, c, &values, part, 1);
      });
    }
  }
};

}  // namespace starsem::codelets
