#include "codelets/common/cpu.hpp"

#include "codelets/builtin.hpp"
#include "codelets/common/simd.hpp"
#include "codelets/update_solid/formula.hpp"

namespace starsem::codelets {
namespace {

/// One node per lane, in a loop for each kind of node. It moves 40 B per node, or 80 B if tracked.
void tuned(const UpdateSolid<float>& op, const Launch& /*launch*/) {
  for_each_simd(first_tracked(op), [op](std::size_t node) {
    const Vec3<float> step = drift(op.impulse[node], op.dt);
    op.displacement[node].x += step.x;
    op.displacement[node].y += step.y;
    op.displacement[node].z += step.z;
  });
  for_each_simd(op.velocity.size, [op](std::size_t tracked) { update_tracked(op, tracked); });
}

const Registration registration([](Registry& registry) {
  add_reference<UpdateSolidReference, Cpu>(registry);
  registry.add({.name = "tuned"}, tuned);
});

}  // namespace
}  // namespace starsem::codelets
