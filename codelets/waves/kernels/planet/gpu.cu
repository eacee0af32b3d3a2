#include "codelets/gpu/gpu.cuh"
#include "codelets/waves/kernels/planet/formula.hpp"

namespace starsem::codelets::kernel_planet {
namespace {

const Registration registration(add_planet_kernels<Gpu>);

}  // namespace
}  // namespace starsem::codelets::kernel_planet
