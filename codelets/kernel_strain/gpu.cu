#include "codelets/common/gpu.cuh"
#include "codelets/kernel_strain/formula.hpp"

namespace starsem::codelets {
namespace {

const Registration registration(add_strain_kernels<Gpu>);

}  // namespace
}  // namespace starsem::codelets
