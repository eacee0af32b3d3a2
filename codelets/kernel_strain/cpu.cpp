#include "codelets/common/cpu.hpp"

#include "codelets/kernel_strain/formula.hpp"

namespace starsem::codelets {
namespace {

const Registration registration(add_strain_kernels<Cpu>);

}  // namespace
}  // namespace starsem::codelets
