#include "codelets/common/gradient_lanes.hpp"
#include "codelets/strain/formula.hpp"

namespace starsem::codelets {
namespace {

const Registration registration(degree4::add_cpu_gradients<Strain>);

}  // namespace
}  // namespace starsem::codelets
