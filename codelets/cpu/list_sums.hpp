#pragma once

#include "codelets/cpu/cpu.hpp"
#include "starsem/fields.hpp"

namespace starsem::codelets {

/// For each list l, adds up term(i) from i = firsts[l] up to firsts[l + 1]. A Sum is some Reals,
/// and store(l, c, number) gets number c of them.
template <class Sum, class Real, class Term, class Store>
void sum_lists(Cpu /*target*/, const Launch& /*launch*/, View<const LocalId> firsts,
               const Term& term, const Store& store) {
  for (std::size_t list = 0; list + 1 < firsts.size; ++list) {
    Sum sum{};
    for (LocalId i = firsts[list]; i < firsts[list + 1]; ++i) sum = sum + term(i);
    Real numbers[sizeof(Sum) / sizeof(Real)];
    std::memcpy(numbers, &sum, sizeof sum);
    for (int c = 0; const Real number : numbers) store(list, c++, number);
  }
}

}  // namespace starsem::codelets
