#include "codelets/cpu/cpu.hpp"

#include "codelets/cpu/curved_lanes.hpp"
#include "codelets/waves/force/curved_solid/formula.hpp"

namespace starsem::codelets::force_curved_solid {
namespace {

template <class Stored>
void tuned(const ForceCurvedSolid<float, Stored>& arguments, const Launch& /*launch*/) {
  degree4::add_curved_batches(arguments, [](const auto& op, const auto& at) {
    at.prefetch_next(op.moduli, 1);
    at.prefetch_next(op.loss, 1);
    at.prefetch_next(op.memory, strain_planes * op.relaxation.solids);
    at.prefetch_next(op.anisotropy, stiffness_planes);
    at.prefetch_next(op.gravity, gravity_planes);
  });
}

const Registration registration([](Registry& registry) {
  add_reference<ForceReference<ForceCurvedSolidNative>, Cpu>(registry);
  add_reference<ForceReference<ForceCurvedSolidFp16>, Cpu>(registry);
  registry.add(degree4::curved_in_lanes(), tuned<float>);
  registry.add(degree4::curved_in_lanes(), tuned<Half>);
});

}  // namespace
}  // namespace starsem::codelets::force_curved_solid
