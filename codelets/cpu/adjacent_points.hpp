#pragma once

#include <algorithm>
#include <cstring>

#include "codelets/cpu/pair_lanes.hpp"
#include "codelets/elements/degree4.hpp"
#include "starsem/fields.hpp"

namespace starsem::codelets::degree4 {

/// As OnePoint, for adjacent points of one element, one in each lane. The last such pack reads the
/// planes' padding, but does not write it.
template <int Lanes>
struct AdjacentPoints {
  using T = Pack<Lanes>;

  static constexpr std::make_integer_sequence<int, Lanes> lanes{};

  PointInRun first;

  template <class Item, class Stored = decltype(Item::first)>
  STARSEM_INLINE Pair<T> load(View<Item> array, int which, int planes) const {
    typename Words<Stored, Lanes>::Type words[2];
    const Item* items = &array[first.index(which, planes)];
    for (int i = 0; i < 2; ++i) std::memcpy(&words[i], items + i * Lanes / 2, sizeof words[i]);
    return unzip(Words<Stored, Lanes>::widen(words[0]), Words<Stored, Lanes>::widen(words[1]),
                 lanes);
  }

  template <class Stored>
  STARSEM_INLINE void store(View<Pair<Stored>> array, int which, int planes,
                            const Pair<T>& values) const {
    Pair<Stored>* items = &array[first.index(which, planes)];
    const Pair<T> zipped = zip(values, lanes);
    put<0>(items, Words<Stored, Lanes>::narrow(zipped.first));
    put<Lanes / 2>(items, Words<Stored, Lanes>::narrow(zipped.second));
  }

  STARSEM_INLINE T load(View<const float> array) const {
    T values;
    std::memcpy(&values, &array[first.index(0, 1)], sizeof values);
    return values;
  }

  STARSEM_INLINE void store(View<float> array, const T& values) const {
    put<0>(&array[first.index(0, 1)], values);
  }

  STARSEM_INLINE Moduli<T> unit(View<const Moduli<float>> units) const {
    return {T{} + units[first.element].kappa, T{} + units[first.element].mu};
  }

 private:
  /// Stores a register's worth of items, from that of lane `From` on.
  template <int From, class Item, class Register>
  STARSEM_INLINE void put(Item* items, const Register& values) const {
    constexpr int in_last = std::clamp<int>(points % Lanes - From, 0, sizeof values / sizeof(Item));
    if (first.point + Lanes <= points) {
      std::memcpy(items + From, &values, sizeof values);
    } else {
      const Register copy = values;
      std::memcpy(items + From, &copy, in_last * sizeof(Item));
    }
  }
};

}  // namespace starsem::codelets::degree4
