#include "codelets/auxiliary/variants.hpp"
#include "codelets/common/gpu.cuh"

namespace starsem::codelets {
namespace {

const Registration registration(add_auxiliary_variants<Gpu>);

}  // namespace
}  // namespace starsem::codelets
