#include "codelets/common/gpu.cuh"
#include "codelets/kernel_planet/formula.hpp"

namespace starsem::codelets {
namespace {

const Registration registration(add_planet_kernels<Gpu>);

}  // namespace
}  // namespace starsem::codelets
