#pragma once

#include "codelets/fd2d/points.hpp"
#include "codelets/registry/builtin.hpp"

namespace starsem::codelets::fd2d {

template <class Target, class Tuned, template <class, class> class Operation>
void add_update(Registry& registry) {
  add_reference<Reference<Operation, false>, Target>(registry);
  add_reference<Reference<Operation, true>, Target>(registry);
  const VariantInfo tuned{.name = "tuned", .device = Target::device};
  registry.add(tuned, &Tuned::template run<Operation, float, false>);
  registry.add(tuned, &Tuned::template run<Operation, Half, false>);
  registry.add({.name = "half2", .device = Target::device},
               &Tuned::template run<Operation, Half, true>);
}

/// `Tuned::run` is a template on the operation, the stored type, and whether it computes in halves.
template <class Target, class Tuned>
void add_variants(Registry& registry) {
  add_update<Target, Tuned, Fd2dVelocity>(registry);
  add_update<Target, Tuned, Fd2dStress>(registry);
  add_reference<PointsReference, Target>(registry);
  add_reference<FindOverflowReference, Target>(registry);
}

}  // namespace starsem::codelets::fd2d
