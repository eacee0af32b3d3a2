// `tuned` moves 6.9 kB per element, and 2 kB more with rotation.
#include "codelets/gpu/force_points.cuh"
#include "codelets/waves/force/curved_fluid/formula.hpp"

namespace starsem::codelets::force_curved_fluid {
namespace {

using Fluid = ForceCurvedFluid<float>;

const Registration registration([](Registry& registry) {
  add_curved_gpu_forces<ForceCurvedFluid>(registry, degree4::launch_points<Law<Fluid>, Fluid>);
});

}  // namespace
}  // namespace starsem::codelets::force_curved_fluid
