#include "codelets/gpu/gpu.cuh"
#include "codelets/waves/points/variants.hpp"

namespace starsem::codelets {
namespace {

const Registration registration(add_auxiliary_variants<Gpu>);

}  // namespace
}  // namespace starsem::codelets
