// Five degree-4 elements in a block of GPU threads.
//
// A thread keeps one column of five points, along ζ, in registers. To differentiate along ξ and η,
// the columns go to shared memory, and each thread takes one whole line of either direction.
#pragma once

#include "codelets/common/degree4.hpp"
#include "starsem/gpu.cuh"
#include "starsem/storage.hpp"

namespace starsem::codelets::degree4 {

inline constexpr int block_elements = 5;
inline constexpr int block_columns = block_elements * plane;
inline constexpr int block_threads = 128;

/// The columns of a block, once for each direction. The two distances between ζ levels are those
/// at which neither columns nor lines meet bank conflicts.
template <class Value>
struct Lines {
  static constexpr int xi_level = block_columns;
  static constexpr int eta_level = block_columns + 8;

  float xi[components_of<Value>][n * xi_level];
  float eta[components_of<Value>][n * eta_level];

  /// The ξ values and then the η values of a point of one of the block's elements.
  __device__ float& at(int element, int point, int value) {
    constexpr int count = components_of<Value>;
    const int slot = element * plane + point % plane;
    return value < count ? xi[value][slot + point / plane * xi_level]
                         : eta[value - count][slot + point / plane * eta_level];
  }
};

class Column {
 public:
  /// Spare threads, past the last column, mirror a real one and write nothing.
  __device__ explicit Column(std::size_t elements) {
    const int thread = static_cast<int>(threadIdx.x);
    in_block_ = thread < block_columns;
    slot_ = in_block_ ? thread : block_columns - 1;
    element_ = std::size_t{blockIdx.x} * block_elements + slot_ / plane;
    is_real_ = in_block_ && element_ < elements;
    if (element_ >= elements) element_ = elements - 1;
  }

  __device__ bool is_real() const { return is_real_; }
  __device__ std::size_t element() const { return element_; }
  __device__ int i() const { return slot_ % n; }
  __device__ int j() const { return slot_ / n % n; }

  __device__ float weight(const Basis<float>& basis) const {
    return basis.weight[i()] * basis.weight[j()];
  }

  /// The point at level k, and its index in the run.
  __device__ PointInRun in_run(int k) const {
    return {element_, slot_ % plane + k * plane, points};
  }
  __device__ std::size_t point(int k) const { return in_run(k).index(); }

  template <class Value>
  __device__ void put(Lines<Value>& lines, int k, const Value& xi, const Value& eta) const {
    if (!in_block_) return;
    for (int c = 0; c < components_of<Value>; ++c) {
      lines.xi[c][slot_ + k * Lines<Value>::xi_level] = component(xi, c);
      lines.eta[c][slot_ + k * Lines<Value>::eta_level] = component(eta, c);
    }
  }

  /// The values at level k of this column, completed by the one held in registers.
  template <class Value>
  __device__ Directions<Value> get(const Lines<Value>& lines, int k, const Value& zeta) const {
    Directions<Value> values{{}, {}, zeta};
    if (!in_block_) return values;
    for (int c = 0; c < components_of<Value>; ++c) {
      component(values.xi, c) = lines.xi[c][slot_ + k * Lines<Value>::xi_level];
      component(values.eta, c) = lines.eta[c][slot_ + k * Lines<Value>::eta_level];
    }
    return values;
  }

  /// Multiplies all that was put, and the column itself, by D or its transpose. All threads call
  /// it.
  template <bool Transposed, class Value>
  __device__ void apply_all(const Basis<float>& basis, Lines<Value>& lines,
                            Value (&zeta)[n]) const {
    apply<Transposed>(basis, zeta, zeta);
    const int eta_line = slot_ / plane * plane + i() + j() * Lines<Value>::eta_level;
    __syncthreads();
    if (in_block_) {
      for (int c = 0; c < components_of<Value>; ++c) {
        apply<Transposed>(basis, &lines.xi[c][n * slot_], &lines.xi[c][n * slot_]);
        apply<Transposed>(basis, &lines.eta[c][eta_line], &lines.eta[c][eta_line], n);
      }
    }
    __syncthreads();
  }

  /// Differentiates a column of values; get() then gives the three derivatives.
  template <class Value>
  __device__ void differentiate(const Basis<float>& basis, Lines<Value>& lines,
                                Value (&values)[n]) const {
    for (int k = 0; k < n; ++k) put(lines, k, values[k], values[k]);
    apply_all<false>(basis, lines, values);
  }

 private:
  std::size_t element_;
  int slot_;
  bool in_block_, is_real_;
};

}  // namespace starsem::codelets::degree4
