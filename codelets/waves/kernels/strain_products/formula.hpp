// One pass over the points, which reads and writes whole cache lines as it is. So there are no
// tuned variants.
#pragma once

#include "codelets/elements/element_point.hpp"
#include "codelets/elements/one_point.hpp"
#include "codelets/elements/strain.hpp"
#include "codelets/registry/builtin.hpp"
#include "starsem/operations/kernel_strain.hpp"

namespace starsem::codelets {

template <class Real, class Item>
STARSEM_INLINE SplitStrain<Real> strain_at(const OnePoint<Real>& at, View<Item> strain) {
  return {{at.load(strain, 0, strain_planes), at.load(strain, 1, strain_planes),
           at.load(strain, 2, strain_planes)}};
}

template <bool InHalves>
struct KernelViscoelasticReference {
  template <class Real>
  using Operation = KernelViscoelastic<Real, std::conditional_t<InHalves, Half, Real>>;

  template <class Target, class Real>
  static void run(const Operation<Real>& op, const Launch& launch) {
    Target::for_each(launch, op.sums.size, [op] STARSEM_HOST_DEVICE(std::size_t index) {
      const OnePoint<Real> at{point_in_run(index, op.points)};
      const SplitStrain<Real> felt = strain_at(at, op.felt_strain);
      const SplitStrain<Real> adjoint = strain_at(at, op.adjoint_strain);
      const Real unit = InHalves ? at.load(op.range) : 1;
      const StrainProducts<Real> sums = op.sums[index];
      op.sums[index] = {sums.dilatation + unit * adjoint.trace() * felt.trace(),
                        sums.deviator + unit * dot(adjoint.deviator(), felt.deviator())};
    });
  }
};

struct KernelAnisotropicReference {
  template <class Target, class Real>
  static void run(const KernelAnisotropic<Real>& op, const Launch& launch) {
    const std::size_t elements = op.sums.size / stiffness_entries / plane_size(op.points);
    Target::for_each(launch, elements * op.points, [op] STARSEM_HOST_DEVICE(std::size_t index) {
      const OnePoint<Real> point{point_in_run(index, op.points)};
      const Sym3<Real> e = strain_at(point, op.strain).engineering();
      const Sym3<Real> a = strain_at(point, op.adjoint_strain).engineering();
      int entry = 0;
      STARSEM_UNROLL
      for (int i = 0; i < 6; ++i) {
        STARSEM_UNROLL
        for (int j = i; j < 6; ++j) {
          op.sums[point.at.index(entry++, stiffness_entries)] +=
              a[i] * e[j] + (j > i ? a[j] * e[i] : 0);
        }
      }
    });
  }
};

template <class Target>
void add_strain_kernels(Registry& registry) {
  add_reference<KernelViscoelasticReference<false>, Target>(registry);
  add_reference<KernelViscoelasticReference<true>, Target>(registry);
  add_reference<KernelAnisotropicReference, Target>(registry);
}

}  // namespace starsem::codelets
