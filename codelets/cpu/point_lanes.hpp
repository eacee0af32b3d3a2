// The arrays in planes, for a point in each SIMD lane.
#pragma once

#include <algorithm>
#include <cstring>

#include "codelets/cpu/pair_lanes.hpp"
#include "codelets/elements/degree4.hpp"
#include "starsem/fields.hpp"

namespace starsem::codelets::degree4 {

/// As OnePoint, for one point of each element of a batch. Spare lanes repeat the last element, and
/// so store what it stores.
template <int Lanes>
struct PointInLanes {
  using T = Pack<Lanes>;
  /// All ones where the next lane has the next element.
  using Advances = std::array<std::ptrdiff_t, Lanes>;

  static constexpr std::make_integer_sequence<int, Lanes> lanes{};

  PointInRun first;
  const Advances& advances;

  static Advances advances_from(std::size_t element, std::size_t elements) {
    Advances all;
    for (int lane = 0; lane < Lanes; ++lane) all[lane] = element + lane + 1 < elements ? -1 : 0;
    return all;
  }

  /// Walks from lane to lane, which costs less than an address for each.
  template <class Item>
  auto walk(Item* item, std::ptrdiff_t stride) const {
    asm("" : "+r"(stride));  // Otherwise the compiler keeps a table of offsets for every array.
    return [item, stride, advance = advances.data()]() mutable {
      return std::exchange(item, item + (stride & *advance++));
    };
  }

  template <class Item>
  STARSEM_INLINE Pair<T> load(View<Item> array, int which, int planes) const {
    return load_pairs<decltype(Item::first)>(
        walk(&array[first.index(which, planes)], planes * plane_size(points)), lanes);
  }

  template <class Stored>
  STARSEM_INLINE void store(View<Pair<Stored>> array, int which, int planes,
                            const Pair<T>& values) const {
    store_pairs<Stored>(
        values, walk(&array[first.index(which, planes)], planes * plane_size(points)), lanes);
  }

  template <class Item>
  STARSEM_INLINE Pair<T> material(View<const Item> array, int which, int planes) const {
    return load(array, which, planes);
  }

  STARSEM_INLINE T load(View<const float> array) const {
    auto next = walk(&array[first.index(0, 1)], plane_size(points));
    T values{};
#pragma GCC unroll 16
    for (int lane = 0; lane < Lanes; ++lane) values[lane] = *next();
    return values;
  }

  STARSEM_INLINE void store(View<float> array, const T& values) const {
    auto next = walk(&array[first.index(0, 1)], plane_size(points));
    for (int lane = 0; lane < Lanes; ++lane) *next() = values[lane];
  }

  STARSEM_INLINE Moduli<T> unit(View<const Moduli<float>> units) const {
    const Pair<T> both = load_pairs<float>(walk(&units[first.element], 1), lanes);
    return {both.first, both.second};
  }

  /// Asks the cache for this point's share of the next batch's part of an array, if it has one.
  template <class Item>
  void prefetch_next(View<Item> array, int planes) const {
    if (array.empty()) return;
    const Item* share =
        array.data + ((first.element + Lanes) * plane_size(points) + first.point * Lanes) * planes;
    for (int i = 0; i < Lanes * planes; i += 64 / sizeof(Item)) __builtin_prefetch(share + i, 0, 2);
  }
};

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

  template <class Item>
  STARSEM_INLINE Pair<T> material(View<const Item> array, int which, int planes) const {
    return load(array, which, planes);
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
