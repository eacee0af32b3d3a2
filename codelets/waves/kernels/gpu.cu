#include "codelets/gpu/gradient.cuh"
#include "codelets/gpu/triples.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/kernels/acoustic.hpp"
#include "codelets/waves/kernels/elastic.hpp"
#include "codelets/waves/kernels/inertia.hpp"
#include "codelets/waves/kernels/strain.hpp"

namespace starsem::codelets::kernels {
namespace {

/// A thread per column of points, with both fields in shared memory in turn. At degree 4 it moves
/// 4.1 kB per element: 1536 B of displacements, 2000 B of sums, 500 B of node numbers and 96 B of
/// shape.
template <class Real, int N, class Block = Columns<Real, Vec3<Real>, N>>
__global__ void STARSEM_LAUNCH_BOUNDS(Block::most_threads,
                                      resident_blocks(Block::most_threads,
                                                      gradient_registers<Real, N>))
    strain_sums(STARSEM_KERNEL_ARGUMENT KernelElastic<Real> op) {
  __shared__ typename Block::Shared shared;
  await_turn();
  const Block block(op.elements.basis, shared);
  const ListedColumn column(block, op.elements);

  Vec3<Real> zeta[Block::capacity];
  Vec3<Real> adjoint_zeta[Block::capacity];
  column.gather(block, op.displacement, zeta);
  column.gather(block, op.adjoint_displacement, adjoint_zeta);
  block.differentiate(zeta);
  Frame<Real> du[Block::capacity];
  block.for_levels([&](int k) { du[k] = block.derivatives(k, zeta); });
  block.differentiate(adjoint_zeta);

  if (!column.is_real) return;
  for_column_metrics<Geometry::either>(
      block, op.elements, column.element, {op.elements, block, column.element},
      [&](int k, const PointInRun& at, const Metric<Real>& m) {
        op.sums[at.index()] =
            op.sums[at.index()] + strain_products(m, du[k], block.derivatives(k, adjoint_zeta));
      });
}

template <class Real>
void elastic(const KernelElastic<Real>& op, const Launch& launch) {
  with_size(GradientDegrees<Real>{}, op.elements.basis.degree, [&]<int N>() {
    launch_columns<Columns<Real, Vec3<Real>, N>>(strain_sums<Real, N>, op, launch);
  });
}

template <class Real>
void add_element_loops(Registry& registry) {
  const VariantInfo tuned{.name = "tuned", .device = Device::gpu, .takes_curved = true};
  registry.add(tuned, elastic<Real>);
  // It moves 5.4 kB per element, of which 4 kB are the sums.
  registry.add(tuned, launch_gradient<KernelAcoustic, Real>);
  // It moves 4.4 kB per element, of which 3 kB are the strain.
  registry.add(tuned, launch_gradient<Strain, Real>);
}

/// A thread per node, with the sums stored in whole cache lines. It moves 60 B per node.
template <class Real>
__global__ void inertia_nodes(STARSEM_KERNEL_ARGUMENT KernelInertia<Real> op) {
  __shared__ TripleTile<Real> tile;
  const std::size_t node = gpu::thread_index();
  if (node < op.sums.size) tile.put(next_inertia_sums(op, node));
  __syncthreads();
  tile.store(op.sums, node - threadIdx.x);
}

template <class Real>
void inertia(const KernelInertia<Real>& op, const Launch& launch) {
  gpu::launch(launch, inertia_nodes<Real>, gpu::blocks_for(op.sums.size, loop_threads),
              loop_threads, op);
}

const Registration registration([](Registry& registry) {
  add_element_loops<float>(registry);
  add_element_loops<double>(registry);
  registry.add({.name = "tuned", .device = Device::gpu}, inertia<float>);
  registry.add({.name = "tuned", .device = Device::gpu}, inertia<double>);
});

}  // namespace
}  // namespace starsem::codelets::kernels
