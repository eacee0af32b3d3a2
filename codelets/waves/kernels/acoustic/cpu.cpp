#include "codelets/cpu/gradient_lanes.hpp"
#include "codelets/waves/kernels/acoustic/formula.hpp"

namespace starsem::codelets::kernel_acoustic {
namespace {

const Registration registration(degree4::add_cpu_gradients<KernelAcoustic>);

}  // namespace
}  // namespace starsem::codelets::kernel_acoustic
