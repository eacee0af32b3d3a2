// With three solids, `tuned` moves 23.9 kB per element: the elastic force's 4.4 kB, 1 kB of losses,
// and 9.2 kB of memory variables each way. In halves, with the ranges, it moves 14.6 kB.
#include "codelets/common/force_gpu.cuh"
#include "codelets/force_viscoelastic/formula.hpp"

namespace starsem::codelets {

/// The strains pass through shared memory to a thread per point, and the stresses back. So the
/// large arrays move in whole cache lines, which is 1.7 times as fast as by columns.
template <class Stored>
class degree4::ColumnFluxes<ForceViscoelastic<float, Stored>> {
 public:
  using Operation = ForceViscoelastic<float, Stored>;

  __device__ ColumnFluxes(const Operation& /*op*/, const Column& /*column*/) {}

  /// The geometry is loaded twice, which frees its registers in between.
  template <class Metrics>
  __device__ static void compute(const Operation& op, const Column& column, const Metrics& metrics,
                                 Lines<Vec3<float>>& lines, Vec3<float> (&zeta)[n]) {
#pragma unroll
    for (int k = 0; k < n; ++k) {
      const SplitStrain<float> strain =
          split_strain<float>(metrics.at(k), column.get(lines, k, zeta[k]));
      const auto& [a, b, c] = strain.plane;
      column.put<Vec3<float>>(lines, k, {a.first, a.second, b.first},
                              {b.second, c.first, c.second});
    }
    __syncthreads();
    if (op.relaxation.solids == 3) {
      stress_by_points<3>(op, lines);
    } else {
      stress_by_points<0>(op, lines);
    }
    __syncthreads();
    const float weight = column.weight(op.elements.basis);
    const auto again = RecomputedGeometry::of(op.elements, column);
#pragma unroll
    for (int k = 0; k < n; ++k) {
      const auto [normal, shear, unused] = column.get<Vec3<float>>(lines, k, {});
      const Frame<float> flux = flux_of(
          again.at(k), weight * op.elements.basis.weight[k] *
                           Sym3<float>{normal.x, normal.y, normal.z, shear.x, shear.y, shear.z});
      column.put(lines, k, flux.xi, flux.eta);
      zeta[k] = flux.zeta;
    }
  }

 private:
  template <int Solids>
  __device__ static void stress_by_points(const Operation& op, Lines<Vec3<float>>& lines) {
    const int point = static_cast<int>(threadIdx.x);
    const std::size_t first = std::size_t{blockIdx.x} * block_elements;
    if (point >= points) return;
#pragma unroll 1
    for (int e = 0; e < block_elements && first + e < op.elements.size(); ++e) {
      const auto value = [&](int i) -> float& { return lines.at(e, point, i); };
      const SplitStrain<float> strain{
          {{value(0), value(1)}, {value(2), value(3)}, {value(4), value(5)}}};
      const Sym3<float> stress = viscoelastic_stress<Solids>(
          op, OnePoint<float>{{first + e, point, points}}, strain, -op.dt);
#pragma unroll
      for (int i = 0; i < 6; ++i) value(i) = stress[i];
    }
  }
};

namespace {

const Registration registration([](Registry& registry) {
  add_gpu_forces<ForceViscoelasticNative>(registry);
  add_gpu_forces<ForceViscoelasticFp16>(registry);
});

}  // namespace
}  // namespace starsem::codelets
