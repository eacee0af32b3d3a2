#pragma once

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

}  // namespace starsem::codelets::degree4
