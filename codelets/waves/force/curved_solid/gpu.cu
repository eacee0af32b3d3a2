// `tuned` moves 9.4 kB per element, and 3 kB more with gravity, 19.5 kB with three solids, and
// 11.3 kB with anisotropy.
#include "codelets/gpu/force_points.cuh"
#include "codelets/waves/force/curved_solid/formula.hpp"

namespace starsem::codelets::force_curved_solid {
namespace {

template <class Stored>
void tuned(const ForceCurvedSolid<float, Stored>& op, const Launch& launch) {
  if (op.relaxation.solids == 3) {
    degree4::launch_points<CurvedSolidLaw<float, 3>>(op, launch);
  } else {
    degree4::launch_points<CurvedSolidLaw<float, 0>>(op, launch);
  }
}

const Registration registration([](Registry& registry) {
  add_curved_gpu_forces<ForceCurvedSolidNative>(registry, tuned<float>);
  add_curved_gpu_forces<ForceCurvedSolidFp16>(registry, tuned<Half>);
});

}  // namespace
}  // namespace starsem::codelets::force_curved_solid
