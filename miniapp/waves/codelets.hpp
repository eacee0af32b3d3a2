#pragma once

#include "codelets/auxiliary/field_operations.hpp"
#include "codelets/auxiliary/point_operations.hpp"
#include "miniapp/runtime/engine.hpp"
#include "starsem/operations/assemble.hpp"
#include "starsem/operations/force_elastic.hpp"
#include "starsem/operations/kernel_elastic.hpp"
#include "starsem/operations/kernel_inertia.hpp"
#include "starsem/operations/makeext.hpp"
#include "starsem/operations/update_solid.hpp"

namespace starsem::waves {

using runtime::Array;
using runtime::Task;

/// The operations of the wave solver, each with its chosen variants.
template <class Real>
struct Codelets {
  template <template <class> class Operation>
  struct Chosen : runtime::Codelet<Operation<Real>> {
    explicit Chosen(const Codelets& all)
        : runtime::Codelet<Operation<Real>>(all.engine.selection, all.engine.workers, all.degree) {}
  };

  const runtime::Engine& engine;
  int degree;

  Chosen<ForceElastic> force{*this};
  Chosen<Assemble> assemble{*this};
  Chosen<MakeextVector> makeext{*this};
  Chosen<UpdateSolid> update{*this};
  Chosen<KernelElastic> kernel_elastic{*this};
  Chosen<KernelInertia> kernel_inertia{*this};
  Chosen<codelets::AddSources> add_sources{*this};
  Chosen<codelets::Record> record{*this};
  Chosen<codelets::Copy> copy{*this};
  Chosen<codelets::InnerProducts> inner_products{*this};
  Chosen<codelets::Recombine> recombine{*this};
};

}  // namespace starsem::waves
