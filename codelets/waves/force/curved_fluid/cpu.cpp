#include "codelets/cpu/cpu.hpp"

#include "codelets/cpu/curved_lanes.hpp"
#include "codelets/waves/force/curved_fluid/formula.hpp"

namespace starsem::codelets::force_curved_fluid {
namespace {

void tuned(const ForceCurvedFluid<float>& arguments, const Launch& /*launch*/) {
  degree4::add_curved_batches(arguments, [](const auto& op, const auto& at) {
    at.prefetch_next(op.stiffness, 1);
    at.prefetch_next(op.coriolis, 1);
  });
}

const Registration registration([](Registry& registry) {
  add_reference<ForceReference<ForceCurvedFluid>, Cpu>(registry);
  registry.add(degree4::curved_in_lanes(), tuned);
});

}  // namespace
}  // namespace starsem::codelets::force_curved_fluid
