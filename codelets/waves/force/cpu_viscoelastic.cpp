// The viscoelastic forces take long to compile, so they have a unit of their own.
#include "codelets/cpu/force_lanes.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/force/viscoelastic.hpp"

namespace starsem::codelets::forces {
namespace {

const Registration viscoelastic(
    add_forces_in_lanes<ForceViscoelastic<float>, ForceViscoelastic<float, Half>,
                        ForceViscoelastic<double>, ForceViscoelastic<double, Half>>);

}  // namespace
}  // namespace starsem::codelets::forces
