#include "codelets/common/cpu.hpp"

#include "codelets/kernel_planet/formula.hpp"

namespace starsem::codelets {
namespace {

const Registration registration(add_planet_kernels<Cpu>);

}  // namespace
}  // namespace starsem::codelets
