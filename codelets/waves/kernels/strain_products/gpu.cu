#include "codelets/gpu/gpu.cuh"
#include "codelets/waves/kernels/strain_products/formula.hpp"

namespace starsem::codelets::kernel_strain_products {
namespace {

const Registration registration(add_strain_kernels<Gpu>);

}  // namespace
}  // namespace starsem::codelets::kernel_strain_products
