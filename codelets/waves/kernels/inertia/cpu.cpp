#include "codelets/cpu/cpu.hpp"

#include "codelets/cpu/simd.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/kernels/inertia/formula.hpp"

namespace starsem::codelets::kernel_inertia {
namespace {

/// One node per lane. It moves 60 B per node.
void tuned(const KernelInertia<float>& op, const Launch& /*launch*/) {
  for_each_simd(op.sums.size, [op](std::size_t node) {
    // Member by member, because a loop that copies whole structs is not vectorised.
    const InertiaProducts<float> sums = next_inertia_sums(op, node);
    op.sums[node].displacement = sums.displacement;
    op.sums[node].acceleration = sums.acceleration;
    op.sums[node].adjoint_acceleration = sums.adjoint_acceleration;
  });
}

const Registration registration([](Registry& registry) {
  add_reference<KernelInertiaReference, Cpu>(registry);
  registry.add({.name = "tuned"}, tuned);
});

}  // namespace
}  // namespace starsem::codelets::kernel_inertia
