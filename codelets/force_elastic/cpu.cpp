#include "codelets/common/cpu.hpp"

#include "codelets/builtin.hpp"
#include "codelets/common/element_lanes.hpp"
#include "codelets/force_elastic/formula.hpp"

namespace starsem::codelets {
namespace {

using namespace degree4;

// A prepared batch is its shapes and then the moduli of each point, interleaved by lane.
constexpr int shape_reals = sizeof(Hexahedron<float>) / sizeof(float);
constexpr int batch_reals = shape_reals + 2 * points;

Prepared interleave_batches(const ForceElastic<float>& op) {
  const int lanes = simd_lanes();
  const std::size_t batches = (op.elements.size() + lanes - 1) / lanes;
  Prepared prepared;
  prepared.data.resize(batches * lanes * batch_reals * sizeof(float));
  for (std::size_t first = 0; first < op.elements.size(); first += lanes) {
    const int count = static_cast<int>(std::min<std::size_t>(lanes, op.elements.size() - first));
    float* batch = reinterpret_cast<float*>(prepared.data.data()) + first * batch_reals;
    interleave(&op.elements.shape[first], 1, count, lanes, batch);
    for (int point = 0; point < points; ++point) {
      interleave(&op.moduli[first * points + point], points, count, lanes,
                 batch + (shape_reals + 2 * point) * lanes);
    }
  }
  return prepared;
}

/// One element per lane, and one plane of constant η at a time, so that the fluxes stay in the
/// first-level cache. It moves 4.4 kB per element.
template <int Lanes>
void add_batch(const ForceElastic<float>& op, std::size_t first, const float* prepared) {
  using T = Pack<Lanes>;
  const Basis<float>& basis = op.elements.basis;
  const ElementLanes<Lanes> batch(op.elements, first);
  const ElementLanes<Lanes> next(op.elements, std::min(first + Lanes, op.elements.size() - 1));
  const T* packs = reinterpret_cast<const T*>(prepared + first * batch_reals);
  Hexahedron<T> shape;
  std::memcpy(&shape, packs, sizeof shape);
  const T* moduli = packs + shape_reals;

  Vec3<T> u[points];
  Vec3<T> force[points] = {};
  batch.gather(op.displacement, u);
  for (int j = 0; j < n; ++j) {
    Vec3<T> xi_flux[n][n];
    for (int i = 0; i < n; ++i) {
      Vec3<T> zeta_flux[n];
#pragma GCC unroll 5
      for (int k = 0; k < n; ++k) {
        const int point = i + n * j + plane * k;
        const Frame<T> flux =
            elastic_flux(metric(shape, basis.point[i], basis.point[j], basis.point[k]),
                         derivatives(basis, u, i, j, k), {moduli[2 * point], moduli[2 * point + 1]},
                         -op.dt * basis.weight[i] * basis.weight[j] * basis.weight[k]);
        xi_flux[k][i] = flux.xi;
        zeta_flux[k] = flux.zeta;
        for (int l = 0; l < n; ++l)
          force[i + n * l + plane * k] += basis.derivative[j][l] * flux.eta;
        next.prefetch(op.displacement, k + n * i + plane * j);
        batch.prefetch(op.impulse, k + n * i + plane * j);
      }
      for (int k = 0; k < n; ++k) {
        force[i + n * j + plane * k] += apply_row<true>(basis, k, zeta_flux, 1);
      }
    }
    for (int k = 0; k < n; ++k) {
      for (int i = 0; i < n; ++i) {
        force[i + n * j + plane * k] += apply_row<true>(basis, i, xi_flux[k], 1);
      }
    }
  }
  batch.scatter_add(force, op.impulse);
}

void tuned(const ForceElastic<float>& op, const Launch& launch) {
  with_simd([&]<int Lanes>(LaneCount<Lanes>) {
    for (std::size_t first = 0; first < op.elements.size(); first += Lanes) {
      add_batch<Lanes>(op, first, launch.prepared.as<const float>().data);
    }
  });
}

const Registration registration([](Registry& registry) {
  add_reference<ForceElasticReference, Cpu>(registry);
  registry.add({.name = "tuned", .lowest_degree = degree, .highest_degree = degree}, tuned,
               interleave_batches);
});

}  // namespace
}  // namespace starsem::codelets
