#include "codelets/cpu/node_rows.hpp"

#include <algorithm>

#include "codelets/cpu/transpose.hpp"

namespace starsem::codelets {
namespace {

template <int By>
constexpr int rotated(int lane, int lanes, int /*group*/) {
  return (lane + lanes + By) % lanes;
}

/// Takes `Count` numbers from each lane's row, which starts at field[Stride · starts[lane]].
template <int Count, int Stride, class Real, class T>
STARSEM_INLINE void load_piece(const Real* field, const LocalId* starts, T* values) {
  T packs[group_size<Real>];
  load_across(packs, [&](int lane) {
    return load_group<Real, Count>(field + std::ptrdiff_t{Stride} * starts[lane]);
  });
  STARSEM_UNROLL
  for (int i = 0; i < Count; ++i) values[i] = packs[i];
}

/// Adds `Count` numbers, of which those after the `Given` ones are zero.
template <int Count, int Stride, int Given = Count, class Real, class T>
STARSEM_INLINE void add_piece(const T* values, const LocalId* starts, Real* sums) {
  T packs[group_size<Real>];
  STARSEM_UNROLL
  for (int i = 0; i < group_size<Real>; ++i) packs[i] = i < Given ? values[i] : T{};
  store_across(packs, [&](int lane, const Group<Real>& terms) {
    Real* own = sums + std::ptrdiff_t{Stride} * starts[lane];
    const Group<Real> sum = load_group<Real, Count>(own) + terms;
    std::memcpy(own, &sum, Count * sizeof(Real));
  });
}

template <int First>
constexpr int group_of_each(int lane, int lanes, int group) {
  return First + lane % group + lane / group * lanes;
}

/// Adds two groups' worth of packs, to 32 bytes in each lane's row.
template <int First = 0, class Real, class T, int Rows>
STARSEM_INLINE void add_two_groups(T (&low)[Rows], T (&high)[Rows], Real* const* sums, int offset) {
  if constexpr (First == 0) {
    transpose_groups(low);
    transpose_groups(high);
  }
  STARSEM_UNROLL
  for (int row = 0; row < Rows; ++row) {
    Real* own = sums[First + row] + offset;
    if constexpr (sizeof(T) == 16) {
      const T sum[] = {load_group(own) + low[row], load_group(own + Rows) + high[row]};
      std::memcpy(own, sum, sizeof sum);
    } else {
      Pack<2 * Rows, Real> sum;
      std::memcpy(&sum, own, sizeof sum);
      sum += shuffle<group_of_each<First>>(low[row], high[row],
                                           std::make_integer_sequence<int, 2 * Rows>{});
      std::memcpy(own, &sum, sizeof sum);
    }
  }
  if constexpr (First + Rows < lanes_of<T>) add_two_groups<First + Rows>(low, high, sums, offset);
}

/// Adds the vectors of a row's consecutive nodes to their impulses, and zero to the inverse masses.
template <class Real, class T>
STARSEM_INLINE void add_vectors(const T* v, int count, const LocalId* starts, Real* impulses) {
  Real* sums[lanes_of<T>];
#pragma GCC unroll 16
  for (int lane = 0; lane < lanes_of<T>; ++lane)
    sums[lane] = impulses + std::ptrdiff_t{4} * starts[lane];
  if constexpr (group_size<Real> == 2) {
    for (int i = 0; i < count; ++i, v += 3) {
      T low[] = {v[0], v[1]};
      T high[] = {v[2], T{}};
      add_two_groups(low, high, sums, 4 * i);
    }
  } else {
    for (int i = 0; i + 1 < count; i += 2, v += 6) {
      T low[] = {v[0], v[1], v[2], T{}};
      T high[] = {v[3], v[4], v[5], T{}};
      add_two_groups(low, high, sums, 4 * i);
    }
    if (count % 2 == 1) add_piece<4, 4, 3>(v, starts, impulses + 4 * (count - 1));
  }
}

/// Calls move(count as a constant, first) for pieces of at most a group that cover the numbers.
template <class Real, class Move>
STARSEM_INLINE void for_each_piece(int numbers, const Move& move) {
  constexpr int group = group_size<Real>;
  int first = 0;
  for (; first + group <= numbers; first += group) move(LaneCount<group>{}, first);
  if constexpr (group > 2) {
    if (first + 2 <= numbers) move(LaneCount<2>{}, std::exchange(first, first + 2));
  }
  if (first < numbers) move(LaneCount<1>{}, first);
}

}  // namespace

std::vector<Stray> find_rows(View<const LocalId> node_of_point, int degree, int lanes, LocalId end,
                             LocalId* starts) {
  const int n = degree + 1;
  const int count = static_cast<int>(node_of_point.size) / (n * n * n);
  std::vector<Stray> strays;
  for (int row = 0; row < n * n; ++row, starts += lanes) {
    for (int lane = 0; lane < count; ++lane) {
      const LocalId* nodes = &node_of_point[(lane * n * n + row) * n];
      starts[lane] = std::min(nodes[1], end - degree);
      const LocalId before = lane > 0 ? starts[lane - 1] + degree - 1 : -1;
      for (int i = 0; i < n; ++i) {
        if (nodes[i] == (i == 0 ? before : starts[lane] + i - 1)) continue;
        strays.push_back(
            {static_cast<std::int16_t>(row * n + i), static_cast<std::int16_t>(lane), nodes[i]});
      }
    }
    std::fill(starts + count, starts + lanes, starts[count - 1]);
  }
  return strays;
}

template <class Value, class Real>
void gather(const NodeRows& rows, const Value* field, Real* values) {
  with_packs<Real>([=]<class T>(const T& /*zero*/) {
    constexpr int components = components_of<Value>;
    const int degree = rows.degree;
    const auto* numbers = reinterpret_cast<const Real*>(field);
    T* row = reinterpret_cast<T*>(values);
    const LocalId* starts = rows.starts;
    for (int left = (degree + 1) * (degree + 1); left > 0; --left) {
      for_each_piece<Real>(degree * components, [&](auto count, int first) {
        load_piece<count, components>(numbers + first, starts, row + components + first);
      });
      for (int c = 0; c < components; ++c)
        row[c] = shuffle<rotated<-1>>(row[degree * components + c], T{});
      row += (degree + 1) * components;
      starts += lanes_of<T>;
    }
    for (const Stray stray : rows.strays) {
      Real* own = values + stray.point * components * lanes_of<T> + stray.lane;
      for (int c = 0; c < components; ++c) own[c * lanes_of<T>] = component(field[stray.node], c);
    }
  });
}

template <class Sum, class Real>
void scatter_add(const NodeRows& rows, Real* values, Sum* sums) {
  with_packs<Real>([=]<class T>(const T& /*zero*/) {
    constexpr int stride = count_in<Sum, Real>;
    constexpr int components = std::min(stride, 3);
    constexpr int lanes = lanes_of<T>;
    const int degree = rows.degree;
    const int n = degree + 1;
    auto* numbers = reinterpret_cast<Real*>(sums);
    // The rows add zeros in place of the strays and of the spare lanes.
    for (const Stray stray : rows.strays) {
      Real* own = values + stray.point * components * lanes + stray.lane;
      for (int c = 0; c < components; ++c)
        numbers[std::ptrdiff_t{stride} * stray.node + c] += std::exchange(own[c * lanes], 0);
    }
    T* row = reinterpret_cast<T*>(values);
    if (rows.count < lanes) {
      decltype(T{} < T{}) is_held{};
      for (int lane = 0; lane < rows.count; ++lane) is_held[lane] = -1;
      for (int i = 0; i < n * n * n * components; ++i)
        row[i] = __builtin_bit_cast(T, __builtin_bit_cast(decltype(is_held), row[i]) & is_held);
    }
    const LocalId* starts = rows.starts;
    for (int left = n * n; left > 0; --left, row += n * components, starts += lanes) {
      for (int c = 0; c < components; ++c)
        row[degree * components + c] += shuffle<rotated<1>>(row[c], T{});
      if constexpr (stride == 1) {
        for_each_piece<Real>(degree, [&](auto count, int first) {
          add_piece<count, 1>(row + 1 + first, starts, numbers + first);
        });
      } else {
        add_vectors(row + 3, degree, starts, numbers);
      }
    }
  });
}

template void gather(const NodeRows&, const float*, float*);
template void gather(const NodeRows&, const double*, double*);
template void gather(const NodeRows&, const Vec3<float>*, float*);
template void gather(const NodeRows&, const Vec3<double>*, double*);
template void scatter_add(const NodeRows&, float*, float*);
template void scatter_add(const NodeRows&, double*, double*);
template void scatter_add(const NodeRows&, float*, Impulse<float>*);
template void scatter_add(const NodeRows&, double*, Impulse<double>*);

}  // namespace starsem::codelets
