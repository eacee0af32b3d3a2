// The forces of curved solids take long to compile, so they have a unit of their own.
#include "codelets/cpu/force_lanes.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/force/curved_solid.hpp"

namespace starsem::codelets::forces {
namespace {

const Registration curved_solid(
    add_forces_in_lanes<ForceCurvedSolid<float>, ForceCurvedSolid<float, Half>,
                        ForceCurvedSolid<double>, ForceCurvedSolid<double, Half>>);

}  // namespace
}  // namespace starsem::codelets::forces
