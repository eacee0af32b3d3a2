#include "codelets/cpu/cpu.hpp"

#include "codelets/cpu/simd.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/update/fluid/formula.hpp"

namespace starsem::codelets::update_fluid {
namespace {

/// One node per lane, in a loop for each kind of node. It moves 16 B per node, or 28 B if tracked.
void tuned(const UpdateFluid<float>& op, const Launch& /*launch*/) {
  for_each_simd(first_tracked(op), [op](std::size_t node) {
    op.potential[node] += drift(op.impulse[node], op.inverse_mass[node], op.dt);
  });
  for_each_simd(op.rate.size, [op](std::size_t i) { update_node(op, first_tracked(op) + i); });
}

const Registration registration([](Registry& registry) {
  add_reference<UpdateFluidReference, Cpu>(registry);
  registry.add({.name = "tuned"}, tuned);
});

}  // namespace
}  // namespace starsem::codelets::update_fluid
