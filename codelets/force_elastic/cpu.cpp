#include "codelets/common/cpu.hpp"

#include "codelets/builtin.hpp"
#include "codelets/common/element_lanes.hpp"
#include "codelets/force_elastic/formula.hpp"

namespace starsem::codelets {
namespace {

using namespace degree4;

enum class Geometry : std::uint8_t { recomputed, stored };

// A prepared batch is its shapes, and then each point's moduli and any stored geometry, all
// interleaved by lane.
constexpr int shape_reals = sizeof(Hexahedron<float>) / sizeof(float);
template <Geometry G>
constexpr int point_reals = G == Geometry::stored ? 11 : 2;
template <Geometry G>
constexpr int batch_reals = shape_reals + points * point_reals<G>;

template <Geometry G>
Prepared interleave_batches(const ForceElastic<float>& op) {
  const int lanes = simd_lanes();
  const std::size_t batches = (op.elements.size() + lanes - 1) / lanes;
  Prepared prepared{std::vector<std::byte>(batches * lanes * batch_reals<G> * sizeof(float))};
  std::vector<Frame<float>> frames(lanes);
  for (std::size_t first = 0; first < op.elements.size(); first += lanes) {
    const int count = static_cast<int>(std::min<std::size_t>(lanes, op.elements.size() - first));
    float* batch = reinterpret_cast<float*>(prepared.data.data()) + first * batch_reals<G>;
    interleave(&op.elements.shape[first], 1, count, lanes, batch);
    for (int point = 0; point < points; ++point) {
      float* packs = batch + (shape_reals + point * point_reals<G>)*lanes;
      interleave(&op.moduli[first * points + point], points, count, lanes, packs);
      if (G == Geometry::recomputed) continue;
      for (int lane = 0; lane < count; ++lane) {
        frames[lane] =
            unit_cofactors(ElementPoint(op.elements, (first + lane) * points + point).geometry());
      }
      interleave(frames.data(), 1, count, lanes, packs + 2 * lanes);
    }
  }
  return prepared;
}

enum class Use : std::uint8_t { derivative, transpose, added_transpose };

/// Applies D to a line, one component at a time, so that it fits in sixteen registers.
template <Use How, class T>
void apply_line(const Basis<float>& basis, const Vec3<T>* from, Vec3<T>* to, int stride) {
#pragma GCC unroll 3
  for (int c = 0; c < 3; ++c) {
    T line[n];
    for (int l = 0; l < n; ++l) line[l] = from[l * stride][c];
#pragma GCC unroll 5
    for (int i = 0; i < n; ++i) {
      const T row = apply_row < How != Use::derivative > (basis, i, line, 1);
      to[i * stride][c] = How == Use::added_transpose ? to[i * stride][c] + row : row;
    }
  }
}

/// One element per lane. The batch is swept three times, a plane at a time, so that each plane's
/// work stays in the first-level cache. It moves 4.4 kB per element, or 8.9 kB with stored
/// geometry.
template <Geometry G, int Lanes>
void add_batch(const ForceElastic<float>& op, std::size_t first, const float* prepared) {
  using T = Pack<Lanes>;
  const Basis<float> basis = op.elements.basis;
  const ElementLanes<Lanes> batch(op.elements, first);
  const ElementLanes<Lanes> next(op.elements, std::min(first + Lanes, op.elements.size() - 1));
  const T* packs = reinterpret_cast<const T*>(prepared + first * batch_reals<G>);
  Hexahedron<T> shape;
  std::memcpy(&shape, packs, sizeof shape);

  const LocalId* later_nodes = op.elements.node_of_point.data + (first + 2 * Lanes) * points;

  Vec3<T> values[points];  // the displacement, and then the force
  Vec3<T> zeta[points];    // its derivative along ζ, and then the flux
  for (int j = 0; j < n; ++j) {
    batch.gather(op.displacement, j, values);
    for (int i = 0; i < n; ++i)
      apply_line<Use::derivative>(basis, &values[i + n * j], &zeta[i + n * j], plane);
  }

  for (int k = 0; k < n; ++k) {
    Vec3<T>* level = &values[plane * k];
    Vec3<T> xi[plane];
    for (int j = 0; j < n; ++j) apply_line<Use::derivative>(basis, &level[n * j], &xi[n * j], 1);
    for (int i = 0; i < n; ++i) apply_line<Use::derivative>(basis, &level[i], &level[i], n);
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < n; ++i) {
        const int point = i + n * j + plane * k;
        const T* own = packs + shape_reals + point * point_reals<G>;
        const Metric<T> geometry =
            G == Geometry::stored ? Metric<T>{*reinterpret_cast<const Frame<T>*>(own + 2), T{} + 1}
                                  : metric(shape, basis.point[i], basis.point[j], basis.point[k]);
        const Frame<T> flux =
            elastic_flux(geometry, {xi[i + n * j], values[point], zeta[point]}, {own[0], own[1]},
                         -op.dt * basis.weight[i] * basis.weight[j] * basis.weight[k]);
        xi[i + n * j] = flux.xi;
        values[point] = flux.eta;
        zeta[point] = flux.zeta;
        next.prefetch(op.displacement, point);
        batch.prefetch(op.impulse, point);
        for (int r = 0; r < point_reals<G>; ++r) __builtin_prefetch(own + batch_reals<G> + r, 0, 2);
        __builtin_prefetch(&later_nodes[point * Lanes], 0, 2);
      }
    }
    for (int i = 0; i < n; ++i) apply_line<Use::transpose>(basis, &level[i], &level[i], n);
    for (int j = 0; j < n; ++j)
      apply_line<Use::added_transpose>(basis, &xi[n * j], &level[n * j], 1);
  }

  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < n; ++i)
      apply_line<Use::added_transpose>(basis, &zeta[i + n * j], &values[i + n * j], plane);
    batch.scatter_add(values, j, op.impulse);
  }
}

template <Geometry G>
void add_batches(const ForceElastic<float>& op, const Launch& launch) {
  with_simd([&]<int Lanes>(LaneCount<Lanes>) {
    for (std::size_t first = 0; first < op.elements.size(); first += Lanes) {
      add_batch<G, Lanes>(op, first, launch.prepared.as<const float>().data);
    }
  });
}

const Registration registration([](Registry& registry) {
  add_reference<ForceElasticReference, Cpu>(registry);
  registry.add({"tuned", Device::cpu, degree, degree}, add_batches<Geometry::recomputed>,
               interleave_batches<Geometry::recomputed>);
  registry.add({"stored", Device::cpu, degree, degree}, add_batches<Geometry::stored>,
               interleave_batches<Geometry::stored>);
});

}  // namespace
}  // namespace starsem::codelets
