#include "codelets/cpu/force_lanes.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/pml/laws.hpp"

namespace starsem::codelets::pml {
namespace {

const Registration registration(add_forces_in_lanes<ForcePmlSolid<float>, ForcePmlFluid<float>,
                                                    ForcePmlSolid<double>, ForcePmlFluid<double>>);

}  // namespace
}  // namespace starsem::codelets::pml
