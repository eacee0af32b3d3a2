#include "codelets/cpu/force_lanes.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/force/acoustic.hpp"
#include "codelets/waves/force/curved_fluid.hpp"
#include "codelets/waves/force/elastic.hpp"

namespace starsem::codelets::forces {
namespace {

template <class Real>
void add_variants(Registry& registry) {
  add_forces_in_lanes<ForceAcoustic<Real>, ForceElastic<Real>, ForceCurvedFluid<Real>>(registry);
  registry.add({.name = "stored", .takes_curved = true}, force_in_lanes<ForceElastic<Real>>,
               prepare_lanes<ForceElastic<Real>, Mapping::curved>);
}

const Registration in_fp32(add_variants<float>);
const Registration in_fp64(add_variants<double>);

}  // namespace
}  // namespace starsem::codelets::forces
