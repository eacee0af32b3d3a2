// With three solids, `tuned` moves 23.4 kB per element: the elastic force's 3.9 kB, 1 kB of losses,
// and 9.2 kB of memory variables each way. In halves, with the ranges, it moves 14.1 kB.
#include "codelets/gpu/force_gpu.cuh"
#include "codelets/waves/force/viscoelastic/formula.hpp"

namespace starsem::codelets {

template <>
inline constexpr int degree4::resident_blocks<ForceViscoelastic<float>> = 5;

/// The strains pass through shared memory to a thread per point, and the stresses back. So the
/// large arrays move in whole cache lines, which is 1.7 times as fast as by columns.
template <class Stored>
class degree4::ColumnFluxes<ForceViscoelastic<float, Stored>> {
 public:
  using Operation = ForceViscoelastic<float, Stored>;
  using Six = VectorPair<float>;

  __device__ ColumnFluxes(const Operation& /*op*/, const Column& /*column*/) {}

  /// The geometry is loaded twice, which frees its registers in between.
  __device__ static void compute(const Operation& op, const Column& column,
                                 const ColumnShape& metrics, Lines<Vec3<float>>& lines,
                                 Vec3<float> (&zeta)[n]) {
    prefetch_planes(op, 0);
#pragma unroll
    for (int k = 0; k < n; ++k) {
      const auto [a, b] =
          Six::of(split_strain<float>(metrics.at(k), lines.get(Column::number(), k, zeta[k])));
      lines.put(Column::number(), k, a, b);
    }
    __syncthreads();
    if (op.relaxation.solids == 3) {
      stress_by_points<3>(op, lines);
    } else {
      stress_by_points<0>(op, lines);
    }
    __syncthreads();
    const float weight = Column::weight(op.elements.basis);
    const ColumnShape again(op.elements, column);
#pragma unroll
    for (int k = 0; k < n; ++k) {
      const auto [a, b, unused] = lines.get(Column::number(), k);
      const Frame<float> flux =
          flux_of(again.at(k), weight * op.elements.basis.weight[k] * Six{a, b}.stress());
      lines.put(Column::number(), k, flux.xi, flux.eta);
      zeta[k] = flux.zeta;
    }
  }

 private:
  /// Those of the block's element `e`. Any further ahead, they would not all stay in the cache.
  __device__ static void prefetch_planes(const Operation& op, int e) {
    const std::size_t element = std::size_t{blockIdx.x} * block_elements + e;
    if (threadIdx.x != 0 || element >= op.elements.size()) return;
    const auto planes_of = [&](auto array, int planes) {
      const int items = planes * plane_size(points);
      if (!array.empty()) prefetch(array.slice(element * items, items));
    };
    planes_of(op.memory, strain_planes * op.relaxation.solids);
    planes_of(op.moduli, 1);
    planes_of(op.loss, 1);
    planes_of(op.range, 1);
  }

  template <int Solids>
  __device__ static void stress_by_points(const Operation& op, Lines<Vec3<float>>& lines) {
    const int point = static_cast<int>(threadIdx.x);
    const int k = static_cast<int>(threadIdx.x / plane);
    const std::size_t first = std::size_t{blockIdx.x} * block_elements;
#pragma unroll 1
    for (int e = 0; e < block_elements && first + e < op.elements.size(); ++e) {
      if (e + 1 < block_elements) prefetch_planes(op, e + 1);
      const int column = point + (e - k) * plane;
      const auto [a, b, unused] = lines.get(column, k);
      const Six stress = Six::of(viscoelastic_stress<Solids>(
          op, OnePoint<float>{{first + e, point, points}}, Six{a, b}.strain(), -op.dt));
      lines.put(column, k, stress.a, stress.b);
    }
  }
};

namespace force_viscoelastic {
namespace {

const Registration registration([](Registry& registry) {
  add_gpu_forces<ForceViscoelasticNative>(registry);
  add_gpu_forces<ForceViscoelasticFp16>(registry);
});

}  // namespace
}  // namespace force_viscoelastic
}  // namespace starsem::codelets
