#include "codelets/gpu/gpu.cuh"
#include "codelets/waves/kernels/planet/formula.hpp"

namespace starsem::codelets {
namespace {

const Registration registration(add_planet_kernels<Gpu>);

}  // namespace
}  // namespace starsem::codelets
