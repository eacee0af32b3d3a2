// The loops of the reference variants, on a CPU core. gpu.cuh has the same ones for a GPU.
#pragma once

#include <cstring>

#include "starsem/tensor.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

struct Cpu {
  static constexpr Device device = Device::cpu;

  template <class Body>
  static void for_each(const Launch& /*launch*/, std::size_t count, const Body& body) {
    for (std::size_t i = 0; i < count; ++i) body(i);
  }

  /// sums[g] = Σ term(g, i), over i < terms.
  template <class Sum, class Term>
  static void sum_groups(const Launch& /*launch*/, View<Sum> sums, int terms, const Term& term) {
    for (std::size_t group = 0; group < sums.size; ++group) {
      Sum sum{};
      for (int i = 0; i < terms; ++i) sum = sum + term(group, i);
      sums[group] = sum;
    }
  }

  /// Adds to a value that other iterations of a loop may add to.
  template <class Value>
  static void accumulate(Value& sum, const Value& term) {
    sum += term;
  }

  static void copy(const Launch& /*launch*/, View<const std::byte> from, View<std::byte> to) {
    std::memcpy(to.data, from.data, to.size);
  }

  static void clear(const Launch& /*launch*/, View<std::byte> bytes) {
    std::memset(bytes.data, 0, bytes.size);
  }
};

}  // namespace starsem::codelets
