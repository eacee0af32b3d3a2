// The derivatives of a batch of elements, in a block of GPU threads.
//
// A thread keeps one column of points, along ζ, in registers. To differentiate along ξ and η, the
// columns go to shared memory, and each thread takes one whole line of either direction.
#pragma once

#include "codelets/elements/element_point.hpp"
#include "codelets/elements/line.hpp"
#include "codelets/gpu/tiling.cuh"

namespace starsem::codelets {

/// Values in shared memory.
template <class Value, int Items>
struct SharedValues {
  Value all[Items];

  __device__ Value get(int item) const { return all[item]; }
  __device__ void put(int item, const Value& value) { all[item] = value; }
  __device__ auto get(int item, int c) const { return component(all[item], c); }
};

/// A vector of floats takes two accesses, not three.
template <int Items>
struct SharedValues<Vec3<float>, Items> {
  Pair<float> xy[Items];
  float z[Items];

  __device__ Vec3<float> get(int item) const {
    const Pair<float> pair = xy[item];
    return {pair.first, pair.second, z[item]};
  }
  __device__ void put(int item, const Vec3<float>& value) {
    xy[item] = {value.x, value.y};
    z[item] = value.z;
  }
  __device__ float get(int item, int c) const {
    return c == 0 ? xy[item].first : c == 1 ? xy[item].second : z[item];
  }
};

/// The first two sheets are for the lines. A kernel may ask for more.
enum Sheet : std::uint8_t { xi_sheet, eta_sheet, zeta_sheet, value_sheet };

/// One thread's view of its block.
template <class RealType, class ValueType, int N, int Sheets = 2>
class Columns {
 public:
  using Real = RealType;
  using Value = ValueType;
  static constexpr bool has_fixed_size = N != any_size;
  static constexpr int capacity = N == any_size ? max_degree + 1 : N;
  static constexpr int most_threads =
      N == any_size ? 128 : tiling_for<Value, N, Sheets>(capacity).threads();
  using Shared = SharedValues<Value, tiling_for<Value, N, Sheets>(capacity).items(Sheets)>;

  STARSEM_HOST_DEVICE static constexpr Tiling tiling_at(int degree) {
    return tiling_for<Value, N, Sheets>(degree + 1);
  }

  __device__ Columns(const Basis<Real>& of, Shared& memory, unsigned own_batch = blockIdx.x)
      : basis(of), shared(memory), batch(own_batch) {
    const unsigned thread = threadIdx.x;
    __builtin_assume(thread < most_threads);
  }

  __device__ Tiling tiling() const {
    constexpr Tiling fixed = tiling_at(capacity - 1);
    return N == any_size ? tiling_at(basis.degree) : fixed;
  }
  __device__ int n() const { return tiling().n; }

  /// This thread's column: among those of the block, and within its element.
  __device__ static int own() { return static_cast<int>(threadIdx.x); }
  __device__ int in_plane() const { return own() % tiling().plane(); }
  __device__ int i() const { return own() % n(); }
  __device__ int j() const { return own() / n() % n(); }
  /// The place of its element, or of the batch's element `e`, among those of the launch.
  __device__ unsigned place() const { return place(own() / tiling().plane()); }
  __device__ unsigned place(int e) const { return batch * tiling().elements + e; }

  /// Calls visit(k) for each point of a column or a line.
  template <class Visit>
  __device__ __forceinline__ void for_levels(const Visit& visit) const {
    constexpr int unrolled = has_fixed_size ? N : 1;
#pragma unroll unrolled
    for (int k = 0; k < n(); ++k) visit(k);
  }

  __device__ int item(Sheet sheet, int column, int k) const {
    const Tiling t = tiling();
    if (sheet == xi_sheet) return column + column / t.n * (t.xi_row() - t.n) + k * t.xi_level();
    if (sheet == eta_sheet) return t.n * t.xi_level() + column + k * t.eta_level();
    return t.items(sheet) + column + k * t.threads();
  }
  __device__ Value get(Sheet sheet, int k, int column = own()) const {
    return shared.get(item(sheet, column, k));
  }
  __device__ void put(Sheet sheet, int k, const Value& value, int column = own()) const {
    shared.put(item(sheet, column, k), value);
  }

  /// Differentiates a column of values along ζ in place. derivatives() then gives all three.
  /// All threads call it.
  __device__ void differentiate(Value (&column)[capacity]) const {
    for_levels([&](int k) {
      put(xi_sheet, k, column[k]);
      put(eta_sheet, k, column[k]);
    });
    multiply</*Transposed=*/false>(column);
    multiply_lines</*Transposed=*/false>();
  }
  __device__ Directions<Value> derivatives(int k, const Value (&column)[capacity]) const {
    return {get(xi_sheet, k), get(eta_sheet, k), column[k]};
  }

  /// The transpose of that: turns the fluxes in the two sheets and in the column into their sum.
  __device__ void integrate(Value (&column)[capacity]) const {
    multiply</*Transposed=*/true>(column);
    multiply_lines</*Transposed=*/true>();
    for_levels([&](int k) { column[k] = get(xi_sheet, k) + get(eta_sheet, k) + column[k]; });
  }

  const Basis<Real>& basis;
  Shared& shared;
  unsigned batch;

 private:
  template <bool Transposed>
  __device__ void multiply(Value (&line)[capacity]) const {
    if constexpr (N == any_size) {
      Value old[capacity];
      for_levels([&](int l) { old[l] = line[l]; });
      for_levels([&](int i) {
        Value sum{};
        for_levels([&](int l) {
          sum += (Transposed ? basis.derivative[l][i] : basis.derivative[i][l]) * old[l];
        });
        line[i] = sum;
      });
    } else {
      differentiate_line<Transposed, Real>(line);
    }
  }

  template <bool Transposed>
  __device__ void multiply_line(int first, int stride) const {
    Value line[capacity];
    for_levels([&](int l) { line[l] = shared.get(first + l * stride); });
    multiply<Transposed>(line);
    for_levels([&](int l) { shared.put(first + l * stride, line[l]); });
  }

  /// Along η, a thread takes the line of its own i at level j.
  template <bool Transposed>
  __device__ void multiply_lines() const {
    __syncthreads();
    multiply_line<Transposed>(own() * tiling().xi_row(), 1);
    multiply_line<Transposed>(item(eta_sheet, own() - j() * n(), j()), n());
    __syncthreads();
  }
};

/// The geometry of a thread's column, from its element's 24 coefficients.
template <class Real>
struct ColumnShape {
  const Basis<Real>& basis;
  Hexahedron<Real> shape;
  Real xi, eta;

  template <class Columns>
  __device__ ColumnShape(const Elements<Real>& elements, const Columns& columns,
                         std::size_t element)
      : basis(elements.basis),
        shape(elements.shape[element]),
        xi(basis.point[columns.i()]),
        eta(basis.point[columns.j()]) {}

  __device__ Metric<Real> at(int k) const { return metric(shape, xi, eta, basis.point[k]); }
};

/// What a kernel knows of its elements when it is compiled. With `either` it takes more registers.
enum class Geometry : std::uint8_t { straight, curved, either };

/// Calls visit(k, point, metric) for each point of a thread's column. An affine element has one
/// metric, which only a kernel for straight elements exploits.
template <Geometry Known, class Columns, class Real, class Visit>
__device__ __forceinline__ void for_column_metrics(const Columns& columns,
                                                   const Elements<Real>& elements,
                                                   std::size_t element,
                                                   const ColumnShape<Real>& shape,
                                                   const Visit& visit, bool is_affine = false) {
  const Tiling tiling = columns.tiling();
  const auto at = [&](int k) {
    return PointInRun{element, columns.in_plane() + k * tiling.plane(), tiling.points()};
  };
  if (Known == Geometry::straight && is_affine) {
    const Hexahedron<Real>& h = shape.shape;
    const Metric<Real> m = metric_of(Frame<Real>{h.xi, h.eta, h.zeta});
    columns.for_levels([&](int k) __attribute__((always_inline)) { visit(k, at(k), m); });
  } else if (Known == Geometry::either ? elements.curved.empty() : Known == Geometry::straight) {
    columns.for_levels([&](int k) __attribute__((always_inline)) { visit(k, at(k), shape.at(k)); });
  } else {
    columns.for_levels([&](int k) __attribute__((always_inline)) {
      visit(k, at(k), stored_metric(OnePoint<Real>{at(k)}, elements.curved));
    });
  }
}

}  // namespace starsem::codelets
