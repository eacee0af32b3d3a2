// `tuned` moves 5.4 kB per element, of which 4 kB are the sums.
#include "codelets/common/gradient_columns.cuh"
#include "codelets/kernel_acoustic/formula.hpp"

namespace starsem::codelets {
namespace {

const Registration registration(degree4::add_gpu_gradients<KernelAcoustic>);

}  // namespace
}  // namespace starsem::codelets
