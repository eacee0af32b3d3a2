#include "codelets/gpu/force_variants.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/pml/laws.hpp"

namespace starsem::codelets::pml {
namespace {

/// The usual layer, of an isotropic solid without loss. Bit a of `Axes` stretches axis a.
template <int Axes>
struct Elastic {
  using Operation = ForcePmlSolid<float>;
  using Middle = FluxesByPoints<Operation, 5, Elastic>;

  STARSEM_INLINE static constexpr bool stretches(int a) { return (Axes >> a & 1) != 0; }
  STARSEM_INLINE static constexpr bool has_single(int a) {
    return stretches(a) && Axes % (1 << a) != 0;
  }

  static bool holds(const Operation& op, SlotNotes /*notes*/) {
    for (int a = 0; a < 3; ++a) {
      const StretchedAxis<float>& axis = op.stretch.axis[a];
      if (axis.pairs.empty() == stretches(a) || axis.single.empty() == has_single(a)) return false;
    }
    return op.elements.basis.degree == 4 && op.relaxation.solids == 0 && op.anisotropy.empty() &&
           op.packed.orthotropic.empty();
  }
  /// The law asks only whether an array is empty.
  __device__ __forceinline__ static Operation narrowed(const Operation& all) {
    Operation op = all;
    op.anisotropy = op.packed.orthotropic = op.packed.oblique = {};
    op.relaxation.solids = 0;
    STARSEM_UNROLL
    for (int a = 0; a < 3; ++a) {
      op.stretch.axis[a].pairs.size = stretches(a) ? 1 : 0;
      op.stretch.axis[a].single.size = has_single(a) ? 1 : 0;
    }
    return op;
  }
};

const Registration registration([](Registry& registry) {
  add_force<ForcePmlSolid<float>, Degrees<4>, Elastic<1>, Elastic<2>, Elastic<3>, Elastic<4>,
            Elastic<5>, Elastic<6>, Elastic<7>>(registry);
  add_force<ForcePmlFluid<float>, Degrees<4>>(registry);
  add_force<ForcePmlSolid<double>, Degrees<4>>(registry);
  add_force<ForcePmlFluid<double>, Degrees<4>>(registry);
});

}  // namespace
}  // namespace starsem::codelets::pml
