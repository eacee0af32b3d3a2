#include "codelets/cpu/cpu.hpp"

#include "codelets/cpu/element_lanes.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/kernels/elastic/formula.hpp"

namespace starsem::codelets::kernel_elastic {
namespace {

using namespace degree4;

/// One element per lane. It moves 4.1 kB per element.
template <int Lanes>
void add_batch(const KernelElastic<float>& op, std::size_t first) {
  using T = Pack<Lanes>;
  const Basis<float>& basis = op.elements.basis;
  const ElementLanes<Lanes> batch(op.elements, first);
  const ElementLanes<Lanes> next(op.elements, std::min(first + Lanes, op.elements.size() - 1));
  const Hexahedron<T> shape = ElementLanes<Lanes>::shapes(op.elements, first);

  Vec3<T> u[points];
  Vec3<T> u_adjoint[points];
  for (int j = 0; j < n; ++j) {
    batch.gather(op.displacement, j, u);
    batch.gather(op.adjoint_displacement, j, u_adjoint);
  }
  StrainProducts<T> products[points];
  for (int column = 0; column < plane; ++column) {
    const int i = column % n;
    const int j = column / n;
#pragma GCC unroll 5
    for (int k = 0; k < n; ++k) {
      products[column + plane * k] =
          strain_products(metric(shape, basis.point[i], basis.point[j], basis.point[k]),
                          derivatives(basis, u, i, j, k), derivatives(basis, u_adjoint, i, j, k));
      next.prefetch(op.displacement, n * column + k);
      next.prefetch(op.adjoint_displacement, n * column + k);
    }
  }
  for (int lane = 0; lane < batch.count(); ++lane) {
    StrainProducts<float>* sums = &op.sums[(first + lane) * points];
    for (int point = 0; point < points; ++point) {
      sums[point] = sums[point] + StrainProducts<float>{products[point].dilatation[lane],
                                                        products[point].deviator[lane]};
    }
  }
}

void tuned(const KernelElastic<float>& op, const Launch& /*launch*/) {
  with_simd([&]<int Lanes>(LaneCount<Lanes>) {
    for (std::size_t first = 0; first < op.elements.size(); first += Lanes) {
      add_batch<Lanes>(op, first);
    }
  });
}

const Registration registration([](Registry& registry) {
  add_reference<KernelElasticReference, Cpu>(registry);
  registry.add({.name = "tuned", .lowest_degree = degree, .highest_degree = degree}, tuned);
});

}  // namespace
}  // namespace starsem::codelets::kernel_elastic
