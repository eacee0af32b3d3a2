#include "codelets/cpu/gradient_lanes.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/kernels/acoustic.hpp"
#include "codelets/waves/kernels/elastic.hpp"
#include "codelets/waves/kernels/inertia.hpp"
#include "codelets/waves/kernels/strain.hpp"

namespace starsem::codelets::kernels {
namespace {

/// At degree 4 in FP32 it moves 4.1 kB per element.
template <class Real>
void elastic(const KernelElastic<Real>& op, const Launch& /*launch*/) {
  for_each_gradient<StrainProducts<Real>>(
      op.elements, std::array{op.displacement, op.adjoint_displacement},
      op.sums.template as<const std::byte>(),
      [](const auto& m, const auto& derivatives, const auto& /*u*/) {
        return strain_products(m, derivatives(0), derivatives(1));
      },
      [sums = op.sums](const PointInRun& at, const StrainProducts<Real>& products) {
        sums[at.index()] = sums[at.index()] + products;
      });
}

/// One node per lane. It moves 60 B per node in FP32.
template <class Real>
void inertia(const KernelInertia<Real>& op, const Launch& /*launch*/) {
  for_each_simd(op.sums.size, [op](std::size_t node) {
    // Member by member, because a loop that copies whole structs is not vectorised.
    const InertiaProducts<Real> sums = next_inertia_sums(op, node);
    op.sums[node].displacement = sums.displacement;
    op.sums[node].acceleration = sums.acceleration;
    op.sums[node].adjoint_acceleration = sums.adjoint_acceleration;
  });
}

template <class Real>
void add_variants(Registry& registry) {
  const VariantInfo tuned{.name = "tuned", .takes_curved = true};
  registry.add(tuned, elastic<Real>);
  registry.add(tuned, gradient_in_lanes<KernelAcoustic<Real>, &KernelAcoustic<Real>::sums>);
  registry.add(tuned, gradient_in_lanes<Strain<Real>, &Strain<Real>::strain>);
  registry.add({.name = "tuned"}, inertia<Real>);
}

const Registration in_fp32(add_variants<float>);
const Registration in_fp64(add_variants<double>);

}  // namespace
}  // namespace starsem::codelets::kernels
