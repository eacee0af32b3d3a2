#pragma once

#include "codelets/shared/fields/field_operations.hpp"
#include "codelets/waves/boundaries/surfaces.hpp"
#include "codelets/waves/points/noise.hpp"
#include "codelets/waves/points/receivers.hpp"
#include "codelets/waves/points/sources.hpp"
#include "miniapp/waves/domain/domain.hpp"
#include "starsem/operations/force_acoustic.hpp"
#include "starsem/operations/force_curved_fluid.hpp"
#include "starsem/operations/force_curved_solid.hpp"
#include "starsem/operations/force_elastic.hpp"
#include "starsem/operations/makeext.hpp"

namespace starsem::waves {

using runtime::Array;
using runtime::Task;

/// An operation with its variants. None is chosen, nor tuned, for one that is not needed.
template <class Operation>
struct Chosen : runtime::Codelet<Operation> {
  explicit Chosen(const Domain& domain, bool is_needed = true)
      : runtime::Codelet<Operation>(
            domain.engine.selection,
            std::span(domain.engine.workers).first(is_needed ? domain.engine.workers.size() : 0),
            domain.problem.degree, domain.problem.stores_metrics()) {}
};

/// An operation that has a form for each storage.
template <template <class, class> class Operation, class Real>
class ChosenByStorage {
 public:
  ChosenByStorage(const Domain& domain, bool is_needed)
      : in_halves_(domain.engine.storage == Storage::fp16),
        native_(domain, is_needed && !in_halves_),
        halves_(domain, is_needed && in_halves_) {}

  /// Calls body(codelet, Stored{}) with the one in use.
  template <class Function>
  auto use(const Function& body) const {
    return in_halves_ ? body(halves_, Half{}) : body(native_, Real{});
  }

 private:
  bool in_halves_;
  Chosen<Operation<Real, Real>> native_;
  Chosen<Operation<Real, Half>> halves_;
};

/// The operations of the time step.
template <class Real>
struct Codelets {
  const Domain& of;
  bool has_solid = of.kinds.has(Matter::solid);
  bool has_fluid = of.kinds.has(Matter::fluid);
  bool extrapolates = of.problem.scheme == Scheme::stormer3;
  bool in_halves = of.engine.storage == Storage::fp16;

  Chosen<ForceElastic<Real>> force_elastic{of, of.needs(Force::elastic)};
  ChosenByStorage<ForceViscoelastic, Real> force_viscoelastic{of, of.needs(Force::viscoelastic)};
  Chosen<ForceAcoustic<Real>> force_acoustic{of, of.needs(Force::acoustic)};
  ChosenByStorage<ForceCurvedSolid, Real> force_curved_solid{of, of.needs(Force::curved_solid)};
  Chosen<ForceCurvedFluid<Real>> force_curved_fluid{of, of.needs(Force::curved_fluid)};
  Chosen<Assemble<Real>> assemble{of, of.dealing.blocks > 1};
  Chosen<MakeextVector<Real>> makeext_vector{of, extrapolates&& has_solid && !in_halves};
  Chosen<MakeextVectorFp16<Real>> makeext_vector_fp16{of, extrapolates&& has_solid&& in_halves};
  Chosen<MakeextScalar<Real>> makeext_scalar{of, extrapolates&& has_fluid};
  Chosen<UpdateSolid<Real>> update_solid{of, has_solid};
  Chosen<UpdateFluid<Real>> update_fluid{of, has_fluid};
  Chosen<codelets::CoupleFluid<Real>> couple_fluid{of};
  Chosen<codelets::CoupleSolid<Real>> couple_solid{of};
  Chosen<codelets::AddOcean<Real>> add_ocean{of};
  Chosen<codelets::AddSources<Real>> add_sources{of};
  Chosen<codelets::Record<Real, UpdateSolid<Real>>> record_solid{of};
  Chosen<codelets::Record<Real, UpdateFluid<Real>>> record_fluid{of};
  Chosen<codelets::Copy<Real>> copy{of};
  Chosen<codelets::InnerProducts<Real>> inner_products{of};
  Chosen<codelets::Recombine<Real>> recombine{of};
};

}  // namespace starsem::waves
