#include "codelets/cpu/cpu.hpp"

#include "codelets/cpu/simd.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/shared/makeext/formula.hpp"

namespace starsem::codelets::shared_makeext {
namespace {

/// One node per lane. It moves 68 B per node.
void tuned_vector(const MakeextVector<float>& op, const Launch& /*launch*/) {
  for_each_simd(op.value.size, [op](std::size_t i) {
    extrapolate(op.weights, op.value[i].sum.x, op.previous[i].x, op.oldest[i].x);
    extrapolate(op.weights, op.value[i].sum.y, op.previous[i].y, op.oldest[i].y);
    extrapolate(op.weights, op.value[i].sum.z, op.previous[i].z, op.oldest[i].z);
  });
}

/// One value per lane. It moves 20 B per value.
void tuned_scalar(const MakeextScalar<float>& op, const Launch& /*launch*/) {
  for_each_simd(op.value.size, [op](std::size_t i) {
    extrapolate(op.weights, op.value[i], op.previous[i], op.oldest[i]);
  });
}

const Registration registration([](Registry& registry) {
  add_reference<MakeextVectorReference, Cpu>(registry);
  add_reference<MakeextVectorFp16Reference, Cpu>(registry);
  add_reference<MakeextScalarReference, Cpu>(registry);
  registry.add({.name = "tuned"}, tuned_vector);
  registry.add({.name = "tuned"}, tuned_scalar);
});

}  // namespace
}  // namespace starsem::codelets::shared_makeext
