// The forces whose arrays are in planes.
#include "codelets/gpu/force_variants.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/force/curved_fluid.hpp"
#include "codelets/waves/force/curved_solid.hpp"

namespace starsem::codelets::forces {
namespace {

template <class Middle, int Registers>
struct WithRegisters : Middle {
  using Middle::Middle;
  static constexpr int registers = Registers;
};

/// What the cases below have in common.
template <class Stored>
bool is_usual(const ForceViscoelastic<float, Stored>& op) {
  return op.elements.basis.degree == 4 && op.elements.curved.empty() && op.anisotropy.empty() &&
         op.packed.oblique.empty() && op.saved_strain.empty();
}

template <class Operation>
__device__ __forceinline__ Operation as_usual(Operation op) {
  op.anisotropy = op.packed.oblique = {};
  op.saved_strain = {};
  return op;
}

/// Three solids in one kind of step. They have too few bytes to hide the law's branches.
template <class Form, MemoryStep Step>
struct ThreeSolids {
  using Operation = Form;
  static constexpr bool is_light = Step == MemoryStep::light;
  using Middle =
      std::conditional_t<Filters<Form>,
                         WithRegisters<FilteredFluxes<Form, 5, ThreeSolids>, is_light ? 96 : 128>,
                         WithRegisters<FluxesByPoints<Form, 5, ThreeSolids>, is_light ? 72 : 96>>;

  static bool holds(const Operation& op, SlotNotes /*notes*/) {
    return is_usual(op) && op.packed.orthotropic.empty() && op.relaxation.solids == 3 &&
           op.packed.step == Step;
  }
  __device__ __forceinline__ static Operation narrowed(const Operation& all) {
    Operation op = as_usual(all);
    op.packed.orthotropic = {};
    op.relaxation.solids = 3;
    op.packed.step = Step;
    return op;
  }
};

template <class Form>
using LightStep = ThreeSolids<Form, MemoryStep::light>;
template <class Form>
using FullStep = ThreeSolids<Form, MemoryStep::full>;

/// No loss, and axes of symmetry along x, y and z. Uniform elements read too little to go by
/// points.
template <bool IsUniform>
struct Orthotropic {
  using Operation = ForceViscoelastic<float>;
  using Middle = std::conditional_t<
      IsUniform, WithRegisters<FluxesByColumns<Operation, 5, Geometry::straight, Orthotropic>, 96>,
      WithRegisters<FluxesByPoints<Operation, 5, Orthotropic>, 72>>;

  static bool holds(const Operation& op, SlotNotes notes) {
    return is_usual(op) && !op.packed.orthotropic.empty() && op.relaxation.solids == 0 &&
           notes.is_mostly_uniform() == IsUniform;
  }
  __device__ __forceinline__ static Operation narrowed(const Operation& all) {
    Operation op = as_usual(all);
    op.packed.orthotropic.size = 1;  // The law asks only whether it is empty.
    op.relaxation.solids = 0;
    return op;
  }
};

const Registration registration([](Registry& registry) {
  using InFloats = ForceViscoelastic<float>;
  using InHalves = ForceViscoelastic<float, Half>;
  add_force<InFloats, UsualDegrees, Orthotropic<true>, Orthotropic<false>, LightStep<InFloats>,
            FullStep<InFloats>, LightStep<ForceShearLoss<float>>, FullStep<ForceShearLoss<float>>>(
      registry);
  add_force<InHalves, Degrees<4>, LightStep<InHalves>, FullStep<InHalves>>(registry);
  add_force<ForceCurvedSolid<float>, Degrees<4, 5, 6>>(registry);
  add_force<ForceCurvedSolid<float, Half>, Degrees<4>>(registry);
  add_force<ForceCurvedFluid<float>, Degrees<4, 5, 6>>(registry);
  add_force<ForceViscoelastic<double>, Degrees<4>>(registry);
  add_force<ForceViscoelastic<double, Half>, Degrees<>>(registry);
  add_force<ForceCurvedSolid<double>, Degrees<4>>(registry);
  add_force<ForceCurvedSolid<double, Half>, Degrees<>>(registry);
  add_force<ForceCurvedFluid<double>, Degrees<4>>(registry);
});

}  // namespace
}  // namespace starsem::codelets::forces
