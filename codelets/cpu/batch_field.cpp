#include "codelets/cpu/batch_field.hpp"

#include <cstdint>
#include <vector>

#include "codelets/cpu/transpose.hpp"
#include "codelets/elements/line.hpp"
#include "starsem/basis.hpp"

namespace starsem::codelets {
namespace {

enum class Use : std::uint8_t { derivative, transpose, added_transpose };

/// The N packs of a line are `stride` apart, and so many lines start side by side.
template <class Real, int N, Use How>
void sweep_lines(const Real* from, Real* to, int stride, int lines, Stream ahead) {
  with_packs<Real>([=]<class T>(const T& /*zero*/) {
    const T* source = reinterpret_cast<const T*>(from);
    T* target = reinterpret_cast<T*>(to);
    const std::ptrdiff_t apart = stride;
    Stream stream = ahead;
    for (std::ptrdiff_t left = lines, beside = apart; left > 0; --left) {
      T line[N];
#pragma GCC unroll 10
      for (int i = 0; i < N; ++i) line[i] = source[i * apart];
      differentiate_line<How != Use::derivative, Real>(line);
#pragma GCC unroll 10
      for (int i = 0; i < N; ++i)
        target[i * apart] = How == Use::added_transpose ? target[i * apart] + line[i] : line[i];
      prefetch(std::exchange(stream.at, stream.at + stream.step));
      std::ptrdiff_t step = 1;
      if (--beside == 0) {
        beside = apart;
        step += (N - 1) * apart;
      }
      source += step;
      target += step;
    }
  });
}

template <class Real, int N = 2>
typename BatchField<Real>::Sweeps sweeps_for(int n) {
  if constexpr (N <= max_degree) {
    if (n > N) return sweeps_for<Real, N + 1>(n);
  }
  return {sweep_lines<Real, N, Use::derivative>, sweep_lines<Real, N, Use::transpose>,
          sweep_lines<Real, N, Use::added_transpose>};
}

/// It is too large for a stack, at a high degree.
void* working_space(int slot, std::size_t bytes) {
  struct alignas(cache_line) Line {
    std::byte bytes[cache_line];
  };
  thread_local std::vector<Line> spaces[2];
  spaces[slot].resize(std::max(spaces[slot].size(), bytes / cache_line + 1));
  return spaces[slot].data();
}

/// Transposes the square of packs of each component. Row r of a square is pack Row(r) of it, and
/// column c goes to pack Column(c).
template <class Real, auto Row, auto Column>
void transpose_squares(const Real* from, Real* to, int components) {
  with_packs<Real>([=]<class T>(const T& /*zero*/) {
    constexpr int lanes = lanes_of<T>;
    constexpr int group = group_size<Real>;
    const auto transpose = [source = from, target = reinterpret_cast<T*>(to)](auto count) {
      for (int c = 0; c < count; ++c) {
        STARSEM_UNROLL
        for (int first = 0; first < lanes; first += group) {
          T packs[group];
          load_across(packs, [&](int row) {
            return load_group(source + (Row(row, lanes, group) * count + c) * lanes + first);
          });
          STARSEM_UNROLL
          for (int i = 0; i < group; ++i)
            target[Column(first + i, lanes, group) * count + c] = packs[i];
        }
      }
    };
    components == 1 ? transpose(LaneCount<1>{}) : transpose(LaneCount<3>{});
  });
}

}  // namespace

template <class Real>
BatchField<Real>::BatchField(int degree, int components, bool keeps_values, int slot)
    : n_(degree + 1),
      components_(components),
      level_reals_(n_ * n_ * components * lanes_for<Real>()),
      sweeps_(sweeps_for<Real>(n_)) {
  // The odd size keeps the arrays from starting in the same sets of the cache.
  const std::size_t size =
      std::size_t{1} * ((n_ * n_ * n_ + 16) | 1) * components * lanes_for<Real>();
  values = static_cast<Real*>(working_space(slot, 4 * size * sizeof(Real)));
  zeta = values + size;
  xi = zeta + size;
  eta = keeps_values ? xi + size : values;
}

template <class Real>
void BatchField<Real>::sweep(Sweep function, const Real* from, Real* to, int stride, int levels) {
  const int lines = levels * n_ * components_;
  function(from, to, stride * components_, lines, ahead.take(lines, bytes_per_line));
}

template <class Real>
void BatchField<Real>::differentiate_zeta() {
  sweep(sweeps_.derivative, values, zeta, n_ * n_, n_);
}

template <class Real>
void BatchField<Real>::differentiate_levels(int first, int count) {
  const int start = first * level_reals_;
  sweep(sweeps_.derivative, values + start, xi, 1, count);
  sweep(sweeps_.derivative, values + start, eta + start, n_, count);
}

template <class Real>
void BatchField<Real>::differentiate() {
  differentiate_zeta();
  differentiate_levels(0, n_);
}

template <class Real>
void BatchField<Real>::integrate_levels(int first, int count) {
  const int start = first * level_reals_;
  sweep(eta == values ? sweeps_.transpose : sweeps_.added_transpose, eta + start, values + start,
        n_, count);
  sweep(sweeps_.added_transpose, xi, values + start, 1, count);
}

template <class Real>
void BatchField<Real>::integrate_zeta() {
  sweep(sweeps_.added_transpose, zeta, values, n_ * n_, n_);
}

template <class Real>
void BatchField<Real>::integrate() {
  integrate_levels(0, n_);
  integrate_zeta();
}

template <class Real>
void BatchField<Real>::to_points(Real* array, int first, Real* by_element) const {
  const int lanes = lanes_for<Real>();
  Real* own = array + first * components_ * lanes;
  // What an earlier batch left past the last point might be subnormal, and slow.
  if (first + lanes > n_ * n_ * n_)
    std::fill(array + n_ * level_reals_, own + lanes * components_ * lanes, 0);
  transpose_squares<Real, point_of_lane, onward<0>>(own, by_element, components_);
}

template <class Real>
void BatchField<Real>::from_points(const Real* by_element, int first, Real* array) const {
  transpose_squares<Real, onward<0>, point_of_lane>(
      by_element, array + first * components_ * lanes_for<Real>(), components_);
}

template class BatchField<float>;
template class BatchField<double>;

}  // namespace starsem::codelets
