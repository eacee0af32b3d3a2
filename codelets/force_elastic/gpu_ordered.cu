// The deterministic GPU variant. The elements write the force at their points to scratch memory,
// and then each node adds up its points in ascending order. It moves 8.5 kB per element.
#include <utility>

#include "codelets/builtin.hpp"
#include "codelets/common/gpu.cuh"
#include "codelets/force_elastic/columns.cuh"

namespace starsem::codelets {
namespace {

/// A node that the run touches, and where its points start in the list of points.
struct alignas(8) NodePoints {
  LocalId node, first;
};

template <class Real>
bool has_column_kernel(const ForceElastic<Real>& op) {
  return std::is_same_v<Real, float> && op.elements.basis.degree == degree4::degree;
}

/// The data are the NodePoints, with one more to end them, and then the list of points.
template <class Real>
Prepared list_points(const ForceElastic<Real>& op) {
  const View<const LocalId> node_of_point = op.elements.node_of_point;
  std::vector<LocalId> next;  // each node's count, and then its next free place
  for (const LocalId node : node_of_point) {
    if (static_cast<std::size_t>(node) >= next.size()) next.resize(node + 1);
    ++next[node];
  }
  std::vector<LocalId> data;
  LocalId first = 0;
  for (LocalId node = 0; node < static_cast<LocalId>(next.size()); ++node) {
    if (next[node] > 0) data.insert(data.end(), {node, first});
    first += std::exchange(next[node], first);
  }
  const auto nodes = static_cast<std::int64_t>(data.size() / 2);
  data.insert(data.end(), {0, first});
  const std::size_t list = data.size();
  data.resize(list + node_of_point.size);
  for (LocalId point = 0; point < first; ++point) data[list + next[node_of_point[point]]++] = point;

  const View<std::byte> bytes = view_of(data).template as<std::byte>();
  const std::size_t fluxes = has_column_kernel(op) ? 0 : sizeof(Frame<Real>);
  return {
      {bytes.begin(), bytes.end()}, {nodes}, node_of_point.size * (sizeof(Vec3<Real>) + fluxes)};
}

struct ToScratch {
  View<Vec3<float>> terms;

  __device__ void add(Impulse<float>& /*impulse*/, std::size_t point,
                      const Vec3<float>& term) const {
    terms[point] = term;
  }
};

/// Any degree and precision, with a thread per point and the fluxes in scratch memory too.
template <class Real>
void terms_by_point(const ForceElastic<Real>& op, const Launch& launch, View<Vec3<Real>> terms) {
  const View<Frame<Real>> fluxes =
      launch.scratch.last(terms.size * sizeof(Frame<Real>)).template as<Frame<Real>>();
  Gpu::for_each(launch, terms.size, [op, fluxes] STARSEM_HOST_DEVICE(std::size_t index) {
    fluxes[index] = flux_at(op, index);
  });
  Gpu::for_each(launch, terms.size, [op, fluxes, terms] STARSEM_HOST_DEVICE(std::size_t index) {
    terms[index] = ElementPoint<Real>(op.elements, index).collect(&fluxes[index]);
  });
}

template <class Real>
__global__ void add_points(View<const NodePoints> nodes, const LocalId* __restrict__ points,
                           const Vec3<Real>* __restrict__ terms,
                           Impulse<Real>* __restrict__ impulses) {
  const std::size_t i = gpu::thread_index();
  if (i + 1 >= nodes.size) return;
  const NodePoints own = nodes[i];
  const LocalId end = nodes[i + 1].first;
  Impulse<Real> impulse = impulses[own.node];
  Vec3<Real> sum{};
  for (LocalId p = own.first; p < end; ++p) sum += terms[points[p]];
  impulse.sum += sum;
  impulses[own.node] = impulse;
}

template <class Real>
void ordered(const ForceElastic<Real>& op, const Launch& launch) {
  const View<Vec3<Real>> terms = launch.scratch.as<Vec3<Real>>().slice(0, op.moduli.size);
  if (!has_column_kernel(op)) {
    terms_by_point(op, launch, terms);
  } else if constexpr (std::is_same_v<Real, float>) {
    degree4::launch_columns(op, launch, degree4::RecomputedGeometry{}, ToScratch{terms});
  }
  const View<const NodePoints> nodes =
      launch.prepared.as<const NodePoints>().slice(0, launch.notes[0] + 1);
  gpu::launch(launch, add_points<Real>, gpu::blocks_for(nodes.size, loop_threads), loop_threads,
              nodes, reinterpret_cast<const LocalId*>(nodes.end()), terms.data, op.impulse.data);
}

const Registration registration([](Registry& registry) {
  registry.add({.name = "ordered", .device = Device::gpu}, ordered<float>, list_points<float>);
  registry.add({.name = "ordered", .device = Device::gpu}, ordered<double>, list_points<double>);
});

}  // namespace
}  // namespace starsem::codelets
