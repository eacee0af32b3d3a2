// Every operation has a function `reference`, which is a template on the device.
#pragma once

#include "codelets/elements/plain_nodes.hpp"
#include "codelets/fd2d/points.hpp"
#include "codelets/icon/formula.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/shared/assemble.hpp"
#include "codelets/shared/fields/field_operations.hpp"
#include "codelets/shared/makeext.hpp"
#include "codelets/transport/conjugate_gradients.hpp"
#include "codelets/transport/formula.hpp"
#include "codelets/waves/boundaries/ocean.hpp"
#include "codelets/waves/force/acoustic.hpp"
#include "codelets/waves/force/elastic.hpp"
#include "codelets/waves/kernels/acoustic.hpp"
#include "codelets/waves/kernels/elastic.hpp"
#include "codelets/waves/kernels/inertia.hpp"
#include "codelets/waves/kernels/inertia_batch.hpp"
#include "codelets/waves/kernels/planet.hpp"
#include "codelets/waves/kernels/strain.hpp"
#include "codelets/waves/pml/laws.hpp"
#include "codelets/waves/pml/nodes.hpp"
#include "codelets/waves/points/frames.hpp"
#include "codelets/waves/points/noise.hpp"
#include "codelets/waves/points/receivers.hpp"
#include "codelets/waves/points/sources.hpp"
#include "codelets/waves/update/substeps.hpp"

namespace starsem::codelets::references {

using codelets::reference, fd2d::reference, icon::reference, transport::reference;

template <class Target, class Operation>
void run_reference(const Operation& op, const Launch& launch) {
  reference<Target>(op, launch);
}

template <class Target, class... Operations>
void add(Registry& registry, bool deterministic = true) {
  (registry.add({.name = "reference",
                 .device = Target::device,
                 .deterministic = deterministic,
                 .takes_curved = true,
                 .advances = MayAdvance<Operations>},
                run_reference<Target, Operations>),
   ...);
}

template <class Target, class Real>
void add_references(Registry& registry) {
  add<Target, Assemble<Real>, MakeextVector<Real>, MakeextVectorFp16<Real>, MakeextScalar<Real>,
      Copy<Real>, InnerProducts<Real>, Recombine<Real>>(registry);

  // On a GPU, these add with atomics.
  add<Target, ForceAcoustic<Real>, ForceElastic<Real>, ForceViscoelastic<Real>,
      ForceViscoelastic<Real, Half>, ForceCurvedFluid<Real>, ForceCurvedSolid<Real>,
      ForceCurvedSolid<Real, Half>, ForcePmlSolid<Real>, ForcePmlFluid<Real>, Advection<Real>,
      Divergence<Real>>(registry, /*deterministic=*/Target::device == Device::cpu);

  add<Target, UpdateSolid<Real>, UpdateFluid<Real>, CoupleFluid<Real>, CoupleSolid<Real>,
      AddOcean<Real>, AddSources<Real>, Record<Real, UpdateSolid<Real>>,
      Record<Real, UpdateFluid<Real>>, RecordNoise<Real>, AddNoise<Real>>(registry);
  add<Target, UpdatePlain<Real, Vec3<Real>>, UpdatePlain<Real, Real>, KernelInertiaBatch<Real>>(
      registry);
  add<Target, PmlInertia<Real, Vec3<Real>>, PmlInertia<Real, Real>, PmlCoupleFluid<Real>,
      PmlCoupleSolid<Real>>(registry);
  add<Target, HandOver<Real, Vec3<Real>>, HandOver<Real, Real>, StashLevel<Real, Vec3<Real>>,
      StashLevel<Real, Real>, Substep<Real, Vec3<Real>>, Substep<Real, Real>, PickNodes<Real>>(
      registry);
  add<Target, Film<Real, UpdateSolid<Real>>, Film<Real, UpdateFluid<Real>>>(registry);
  add<Target, Strain<Real>, KernelAcoustic<Real>, KernelElastic<Real>, KernelInertia<Real>,
      KernelViscoelastic<Real>, KernelViscoelastic<Real, Half>, KernelAnisotropic<Real>,
      KernelGravity<Real>, KernelContact<Real>, KernelCoriolisSolid<Real>,
      KernelCoriolisFluid<Real>>(registry);

  add<Target, transport::Combine<Real>, transport::CourantRate<Real>, transport::CgStart<Real>,
      transport::CgProducts<Real>, transport::CgScalars<Real>, transport::CgUpdate<Real>>(registry);
  add<Target, Fd2dVelocity<Real>, Fd2dVelocity<Real, Half>, Fd2dStress<Real>,
      Fd2dStress<Real, Half>, fd2d::Points<Real>, fd2d::FindOverflow<Real>>(registry);
  add<Target, IconRot<Real>, IconDiv<Real>, IconLaplacian<Real>, IconUpdate<Real>>(registry);
}

}  // namespace starsem::codelets::references
