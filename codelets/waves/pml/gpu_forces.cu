#include "codelets/gpu/force_variants.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/pml/laws.hpp"

namespace starsem::codelets::pml {
namespace {

/// Most of a layer: straight elements of an isotropic solid without loss, and one stretched axis.
template <int Axis>
struct ElasticFace {
  using Operation = ForcePmlSolid<float>;
  using Middle = FluxesByPoints<Operation, 5, ElasticFace>;

  static bool holds(const Operation& op, SlotNotes /*notes*/) {
    for (int a = 0; a < 3; ++a) {
      if (op.stretch.axis[a].pairs.empty() == (a == Axis)) return false;
    }
    return op.elements.basis.degree == 4 && op.relaxation.solids == 0 && op.anisotropy.empty() &&
           op.packed.orthotropic.empty() && op.stretch.axis[Axis].single.empty();
  }
  __device__ __forceinline__ static Operation narrowed(const Operation& all) {
    Operation op = all;
    op.anisotropy = op.packed.orthotropic = op.packed.oblique = {};
    op.relaxation.solids = 0;
    op.stretch.axis[(Axis + 1) % 3] = op.stretch.axis[(Axis + 2) % 3] = {};
    op.stretch.axis[Axis].single = {};
    op.stretch.axis[Axis].pairs.size = 1;  // The law asks only whether it is empty.
    return op;
  }
};

const Registration registration([](Registry& registry) {
  add_force<ForcePmlSolid<float>, Degrees<4>, ElasticFace<0>, ElasticFace<1>, ElasticFace<2>>(
      registry);
  add_force<ForcePmlFluid<float>, Degrees<4>>(registry);
  add_force<ForcePmlSolid<double>, Degrees<4>>(registry);
  add_force<ForcePmlFluid<double>, Degrees<4>>(registry);
});

}  // namespace
}  // namespace starsem::codelets::pml
