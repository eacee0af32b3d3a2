// `tuned` moves 1.9 kB per element: 256 B of potential, 512 B of impulse, 500 B each of density and
// node numbers, and 96 B of shape.
#include "codelets/common/force_gpu.cuh"
#include "codelets/force_acoustic/formula.hpp"

namespace starsem::codelets {

template <>
inline constexpr int degree4::resident_blocks<ForceAcoustic<float>> = 9;

namespace {

const Registration registration(add_gpu_forces<ForceAcoustic>);

}  // namespace
}  // namespace starsem::codelets
