#include "codelets/cpu/gradient_lanes.hpp"
#include "codelets/waves/kernels/strain/formula.hpp"

namespace starsem::codelets::kernel_strain {
namespace {

const Registration registration(degree4::add_cpu_gradients<Strain>);

}  // namespace
}  // namespace starsem::codelets::kernel_strain
