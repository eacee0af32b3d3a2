// `tuned` moves 5.4 kB per element, of which 4 kB are the sums.
#include "codelets/gpu/gradient_columns.cuh"
#include "codelets/waves/kernels/acoustic/formula.hpp"

namespace starsem::codelets::kernel_acoustic {
namespace {

const Registration registration(degree4::add_gpu_gradients<KernelAcoustic>);

}  // namespace
}  // namespace starsem::codelets::kernel_acoustic
