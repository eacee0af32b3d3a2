#include "codelets/common/gradient_lanes.hpp"
#include "codelets/kernel_acoustic/formula.hpp"

namespace starsem::codelets {
namespace {

const Registration registration(degree4::add_cpu_gradients<KernelAcoustic>);

}  // namespace
}  // namespace starsem::codelets
