// `tuned` moves 4.4 kB per element, of which 3 kB are the strain.
#include "codelets/gpu/gradient_columns.cuh"
#include "codelets/waves/kernels/strain/formula.hpp"

namespace starsem::codelets::kernel_strain {
namespace {

const Registration registration(degree4::add_gpu_gradients<Strain>);

}  // namespace
}  // namespace starsem::codelets::kernel_strain
