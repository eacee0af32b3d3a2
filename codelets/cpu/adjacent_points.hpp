// Adjacent points of one element, one in each SIMD lane, so that arrays in planes move in packs.
#pragma once

#include <array>
#include <cstring>

#include "codelets/cpu/batch_field.hpp"
#include "codelets/cpu/element_metrics.hpp"
#include "codelets/cpu/transpose.hpp"
#include "codelets/cpu/words.hpp"
#include "codelets/elements/element_point.hpp"

namespace starsem::codelets {

/// As OnePoint. The last pack of an element reads the planes' padding, and leaves it as it was.
template <class T>
struct AdjacentPoints {
  using Real = NumberOf<T>;
  static constexpr int lanes = lanes_of<T>;
  static constexpr int half = lanes / 2;

  PointInRun first;
  int count;        ///< of the points, which may be fewer than the lanes
  bool is_uniform;  ///< in its material, so that the first pack of that will do for all

  template <class Item>
  STARSEM_INLINE Pair<T> load(View<Item> array, int plane, int planes) const {
    return load_pairs(&array[first.index(plane, planes)]);
  }

  template <class Item>
  STARSEM_INLINE Pair<T> material(View<const Item> array, int plane, int planes) const {
    return load_pairs(&array[first.index(plane, planes) - (is_uniform ? first.point : 0)]);
  }

  template <class Stored>
  STARSEM_INLINE void store(View<Pair<Stored>> array, int plane, int planes,
                            const Pair<T>& pairs) const {
    put_halves(&array[first.index(plane, planes)],
               narrow<Stored>(shuffle<zipped<0>>(pairs.first, pairs.second)),
               narrow<Stored>(shuffle<zipped<1>>(pairs.first, pairs.second)));
  }

  STARSEM_INLINE T load(View<const Real> array) const {
    const Real* numbers = &array[first.index(0, 1)];
    T pack;
    if constexpr (half < plane_size(1)) {
      pack = get<T>(numbers);
    } else {
      pack = join(get<Pack<half, Real>>(numbers), get<Pack<half, Real>>(numbers + second_half()));
    }
    return shuffle<point_of_lane>(pack, pack);
  }

  STARSEM_INLINE void store(View<Real> array, const T& values) const {
    const T pack = shuffle<lane_of_point>(values, values);
    Real* numbers = &array[first.index(0, 1)];
    if constexpr (half < plane_size(1)) {
      count == lanes ? put(numbers, pack) : put_some(numbers, pack, count);
    } else {
      put_halves(numbers, part_of<0, half>(pack), part_of<half, half>(pack));
    }
  }

  STARSEM_INLINE Moduli<T> unit(View<const Moduli<Real>> units) const {
    return {broadcast<T>(units[first.element].kappa), broadcast<T>(units[first.element].mu)};
  }

 private:
  /// A plane may end in the middle of the widest pack, whose second half then repeats the first.
  STARSEM_INLINE int second_half() const { return half < plane_size(1) || count > half ? half : 0; }

  template <class Register>
  STARSEM_INLINE static Register get(const void* from) {
    Register words;
    std::memcpy(&words, from, sizeof words);
    return words;
  }

  template <class Register>
  STARSEM_INLINE static void put(void* to, const Register& words) {
    std::memcpy(to, &words, sizeof words);
  }

  /// Only so many items change.
  template <class Item, class Register>
  STARSEM_INLINE static void put_some(Item* to, const Register& words, int items) {
    using Bits = Pack<sizeof(Register) / 4, std::int32_t>;
    const auto changes = get<Bits>(&ones_then_zeros[ones - items * int{sizeof(Item) / 4}]);
    put(to, (__builtin_bit_cast(Bits, words) & changes) | (get<Bits>(to) & ~changes));
  }

  template <class Item, class Register>
  STARSEM_INLINE void put_halves(Item* to, const Register& low, const Register& high) const {
    if (count == lanes) [[likely]] {
      put(to, low);
      put(to + half, high);
    } else {
      put_some(to + second_half(), high, count - half);
      put_some(to, low, count);
    }
  }

  /// Halves are converted by way of floats, and a register has twice as many of those as doubles.
  template <class Stored>
  STARSEM_INLINE static auto narrow(const T& pack) {
    using Wide = decltype(Words<Stored, lanes>::widen(typename Words<Stored, lanes>::Type{}));
    return Words<Stored, lanes>::narrow(__builtin_convertvector(pack, Wide));
  }

  template <class Stored>
  STARSEM_INLINE Pair<T> load_pairs(const Pair<Stored>* pairs) const {
    using Own = Words<Stored, lanes>;
    const T low = __builtin_convertvector(Own::widen(get<typename Own::Type>(pairs)), T);
    const T high =
        __builtin_convertvector(Own::widen(get<typename Own::Type>(pairs + second_half())), T);
    return {shuffle<unzipped<0>>(low, high), shuffle<unzipped<1>>(low, high)};
  }

  static constexpr int ones = 32;
  static constexpr auto ones_then_zeros = [] {
    std::array<std::int32_t, 2 * ones> words{};
    for (int i = 0; i < ones; ++i) words[i] = -1;
    return words;
  }();
};

/// The place and the weight of each point of an element, for packs of adjacent ones.
template <class T>
class PointPacks {
 public:
  using Real = NumberOf<T>;
  static constexpr int lanes = lanes_of<T>;

  /// The weights are multiplied by `scale`.
  PointPacks(const Basis<Real>& basis, Real scale) {
    const int n = basis.size();
    for (int point = 0, i = 0, j = 0, k = 0; point < n * n * n + lanes; ++point) {
      Entry& own = entries_[point / lanes];
      const int lane = lane_of_point(point % lanes, lanes, group_size<Real>);
      own.xi[lane] = basis.point[i];
      own.eta[lane] = basis.point[j];
      own.zeta[lane] = basis.point[k];
      own.weight[lane] = scale * basis.weight[i] * basis.weight[j] * basis.weight[k];
      i = i + 1 < n ? i + 1 : 0;
      if (i == 0) j = j + 1 < n ? j + 1 : 0;
      if (i == 0 && j == 0) k = std::min(k + 1, n - 1);
    }
  }

  STARSEM_INLINE const T& weight(int first) const { return entries_[first / lanes].weight; }

  /// Those at one pack of points of `count` elements, from that of `at` on.
  STARSEM_INLINE void find_metrics(const Elements<Real>& elements, bool is_curved,
                                   AdjacentPoints<T> at, int count, Metric<T>* metrics) const {
    const Entry& r = entries_[at.first.point / lanes];
#pragma GCC unroll 1
    for (int e = 0; e < count; ++e, ++at.first.element) {
      if (is_curved) {
        store_packs<T>(metrics[e], stored_metric(at, elements.curved));
        continue;
      }
      const Hexahedron<Real>& h = elements.shape[at.first.element];
      // As tangents(), with one shape for all the lanes.
      const auto tangent = [&](const auto& constant, const T& s, const auto& along_s, const T& t,
                               const auto& along_t) -> Vec3<T> {
        const auto own = [&](int c) {
          return constant[c] + s * along_s[c] + t * (along_t[c] + s * h.xi_eta_zeta[c]);
        };
        return {own(0), own(1), own(2)};
      };
      store_packs<T>(metrics[e],
                     metric_across(tangent(h.xi, r.eta, h.xi_eta, r.zeta, h.xi_zeta),
                                   tangent(h.eta, r.xi, h.xi_eta, r.zeta, h.eta_zeta),
                                   tangent(h.zeta, r.eta, h.eta_zeta, r.xi, h.xi_zeta)));
    }
  }

 private:
  struct Entry {
    T xi, eta, zeta, weight;
  };

  Entry entries_[(max_degree + 1) * (max_degree + 1) * (max_degree + 1) / lanes + 2];
};

/// What a BatchField has at one pack of points of each of its elements.
template <class Value, int Lanes>
struct FieldAtPoints {
  Value values[Lanes], xi[Lanes], eta[Lanes], zeta[Lanes];

  template <class Real>
  void load(const BatchField<Real>& field, int first) {
    field.to_points(field.xi, first, reinterpret_cast<Real*>(xi));
    field.to_points(field.eta, first, reinterpret_cast<Real*>(eta));
    field.to_points(field.zeta, first, reinterpret_cast<Real*>(zeta));
    if (field.values != field.eta)
      field.to_points(field.values, first, reinterpret_cast<Real*>(values));
  }

  template <class Real>
  void store(const BatchField<Real>& field, int first) const {
    field.from_points(reinterpret_cast<const Real*>(xi), first, field.xi);
    field.from_points(reinterpret_cast<const Real*>(eta), first, field.eta);
    field.from_points(reinterpret_cast<const Real*>(zeta), first, field.zeta);
    if (field.values != field.eta)
      field.from_points(reinterpret_cast<const Real*>(values), first, field.values);
  }

  STARSEM_INLINE Directions<Value> derivatives(int e) const {
    return directions(xi[e], eta[e], zeta[e]);
  }
};

}  // namespace starsem::codelets
