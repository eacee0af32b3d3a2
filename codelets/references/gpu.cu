#include "codelets/gpu/gpu.cuh"
#include "codelets/gpu/list_sums.cuh"
#include "codelets/references/list.hpp"

namespace starsem::codelets::references {
namespace {

const Registration in_fp32(add_references<Gpu, float>);
const Registration in_fp64(add_references<Gpu, double>);

}  // namespace
}  // namespace starsem::codelets::references
