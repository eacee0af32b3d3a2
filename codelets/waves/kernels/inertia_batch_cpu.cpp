#include <algorithm>

#include "codelets/cpu/simd.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/kernels/inertia_batch.hpp"

namespace starsem::codelets::inertia_batches {
namespace {

/// One node per lane. A piece of the nodes stays in the cache while it goes through the steps.
template <class Real>
void add_batch(const KernelInertiaBatch<Real>& op, const Launch& /*launch*/) {
  constexpr std::size_t piece = 2048;
  const Real per_dt = 1 / op.dt;
  for (std::size_t first = 0; first < op.sums.size; first += piece) {
    Vec3<Real>* last_velocity = &op.last_velocity[first];
    Vec3<Real>* last_change = &op.last_change[first];
    InertiaProducts<Real>* sums = &op.sums[first];
    for (int step = 0; step < op.steps; ++step) {
      const Vec3<Real>* velocity = op.adjoint_velocity[step] + first;
      const Vec3<Real>* u = op.displacement[step + 1] + first;
      const Vec3<Real>* later_u = op.displacement[step] + first;
      for_each_simd(std::min(piece, op.sums.size - first), [=](std::size_t i) {
        const InertiaTally<Real> next = next_tally(last_velocity[i], last_change[i], sums[i],
                                                   velocity[i], u[i], later_u[i], per_dt);
        // Member by member, because a loop that copies whole structs is not vectorised.
        for (int c = 0; c < 3; ++c) {
          last_velocity[i][c] = next.velocity[c];
          last_change[i][c] = next.change[c];
        }
        sums[i].displacement = next.sums.displacement;
        sums[i].acceleration = next.sums.acceleration;
        sums[i].adjoint_acceleration = next.sums.adjoint_acceleration;
      });
    }
  }
}

const Registration registration([](Registry& registry) {
  registry.add({.name = "tuned"}, add_batch<float>);
  registry.add({.name = "tuned"}, add_batch<double>);
});

}  // namespace
}  // namespace starsem::codelets::inertia_batches
