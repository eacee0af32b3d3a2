// The forces whose arrays are in planes.
#include "codelets/gpu/force.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/force/curved_fluid.hpp"
#include "codelets/waves/force/curved_solid.hpp"

namespace starsem::codelets::forces {
namespace {

const Registration registration([](Registry& registry) {
  add_forces<ForceViscoelastic>(registry);
  add_forces<ForceViscoelastic, Half>(registry);
  add_forces<ForceCurvedFluid>(registry);
  add_forces<ForceCurvedSolid>(registry);
  add_forces<ForceCurvedSolid, Half>(registry);
});

}  // namespace
}  // namespace starsem::codelets::forces
