// `tuned` moves 1.4 kB per element: 256 B of potential, 512 B of impulse, 500 B of density and 96 B
// of shape. An element whose node numbers are like no other's takes 500 B more.
#include "codelets/gpu/force_gpu.cuh"
#include "codelets/waves/force/acoustic/formula.hpp"

namespace starsem::codelets {

template <>
inline constexpr int degree4::resident_blocks<ForceAcoustic<float>> = 10;

namespace force_acoustic {
namespace {

const Registration registration(add_gpu_forces<ForceAcoustic>);

}  // namespace
}  // namespace force_acoustic
}  // namespace starsem::codelets
