#include "codelets/cpu/cpu.hpp"

#include "codelets/waves/kernels/planet/formula.hpp"

namespace starsem::codelets::kernel_planet {
namespace {

const Registration registration(add_planet_kernels<Cpu>);

}  // namespace
}  // namespace starsem::codelets::kernel_planet
