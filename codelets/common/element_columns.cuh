// Five degree-4 elements in a block of GPU threads.
//
// A thread keeps one column of five points, along ζ, in registers. To differentiate along ξ and η,
// the columns go to shared memory, and each thread takes one whole line of either direction.
#pragma once

#include "codelets/common/degree4.hpp"
#include "starsem/gpu.cuh"

namespace starsem::codelets::degree4 {

inline constexpr int block_elements = 5;
inline constexpr int block_columns = block_elements * plane;
inline constexpr int block_threads = 128;

/// The columns of a block, once for each direction. The two distances between ζ levels are those
/// at which neither columns nor lines meet bank conflicts.
struct Lines {
  static constexpr int xi_level = block_columns;
  static constexpr int eta_level = block_columns + 8;

  float xi[3][n * xi_level];
  float eta[3][n * eta_level];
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

  /// The index, in the run, of the point at level k.
  __device__ std::size_t point(int k) const {
    return element_ * points + slot_ % plane + k * plane;
  }

  __device__ void put(Lines& lines, int k, const Vec3<float>& xi, const Vec3<float>& eta) const {
    if (!in_block_) return;
    for (int c = 0; c < 3; ++c) {
      lines.xi[c][slot_ + k * Lines::xi_level] = xi[c];
      lines.eta[c][slot_ + k * Lines::eta_level] = eta[c];
    }
  }

  /// The values at level k of this column, completed by the one held in registers.
  __device__ Frame<float> get(const Lines& lines, int k, const Vec3<float>& zeta) const {
    Frame<float> values{{}, {}, zeta};
    if (!in_block_) return values;
    for (int c = 0; c < 3; ++c) {
      values.xi[c] = lines.xi[c][slot_ + k * Lines::xi_level];
      values.eta[c] = lines.eta[c][slot_ + k * Lines::eta_level];
    }
    return values;
  }

  /// Multiplies all that was put, and the column itself, by D or its transpose. All threads call
  /// it.
  template <bool Transposed>
  __device__ void apply_all(const Basis<float>& basis, Lines& lines, Vec3<float> (&zeta)[n]) const {
    apply<Transposed>(basis, zeta, zeta);
    const int eta_line = slot_ / plane * plane + i() + j() * Lines::eta_level;
    __syncthreads();
    if (in_block_) {
      for (int c = 0; c < 3; ++c) {
        apply<Transposed>(basis, &lines.xi[c][n * slot_], &lines.xi[c][n * slot_]);
        apply<Transposed>(basis, &lines.eta[c][eta_line], &lines.eta[c][eta_line], n);
      }
    }
    __syncthreads();
  }

  /// Differentiates a column of values; get() then gives the three derivatives.
  __device__ void differentiate(const Basis<float>& basis, Lines& lines,
                                Vec3<float> (&values)[n]) const {
    for (int k = 0; k < n; ++k) put(lines, k, values[k], values[k]);
    apply_all<false>(basis, lines, values);
  }

 private:
  std::size_t element_;
  int slot_;
  bool in_block_, is_real_;
};

}  // namespace starsem::codelets::degree4
