#include "codelets/registry/trial.hpp"

#include "codelets/elements/plain_nodes.hpp"
#include "codelets/waves/force/memory_variables.hpp"
#include "starsem/operations/force_acoustic.hpp"
#include "starsem/operations/force_curved_fluid.hpp"
#include "starsem/operations/force_curved_solid.hpp"
#include "starsem/operations/force_elastic.hpp"

namespace starsem::codelets::forces {
namespace {

/// Runs the force that draw() gives. On a small mesh, where it does not blur the timing, it then
/// has it update two tiles in three: once for each UpdateLoad.
template <class Real, class Draw>
void run_and_advance(Trial<Real>& trial, const Draw& draw) {
  trial.run(draw());
  if (!trial.advances() || trial.points() > 100'000) return;
  for (const UpdateLoad load : {UpdateLoad::bare, UpdateLoad::saving, UpdateLoad::any}) {
    auto op = draw();
    auto& update = op.advance.update;
    update.impulse = op.impulse;
    update.dt = 0.25;
    update.value = trial.modified(trial.nodes());
    if constexpr (requires { op.potential; }) {
      update.inverse_mass = trial.input(trial.nodes());
      op.potential = update.value;
    } else {
      op.displacement = update.value;
    }
    if (load != UpdateLoad::bare) {
      update.saved_value = trial.modified(trial.nodes());
      update.saved_velocity = trial.modified(trial.nodes());
    }
    if (load == UpdateLoad::any) {
      update.past = {trial.input(trial.nodes()), trial.input(trial.nodes())};
      update.saved_momentum = trial.modified(trial.nodes());
      update.saved_acceleration = trial.modified(trial.nodes());
    }
    op.advance.group = 1;
    op.advance.group_of_tile = trial.table(
        trial.nodes() / tile_nodes, [](std::size_t tile) -> LocalId { return tile % 3 < 2; });
    trial.run(op);
  }
}

const TrialRegistration acoustic("force_acoustic", []<class Real>(Trial<Real>& trial) {
  run_and_advance(trial, [&] {
    return ForceAcoustic<Real>{trial.elements(), trial.input(trial.points(), {1, 2}),
                               trial.input(trial.nodes()), trial.modified(trial.nodes()), 0.75};
  });
});

const TrialRegistration elastic("force_elastic", []<class Real>(Trial<Real>& trial) {
  run_and_advance(trial, [&] {
    return ForceElastic<Real>{trial.elements(), trial.input(trial.points(), {1, 2}),
                              trial.input(trial.nodes()), trial.modified(trial.nodes()), 0.75};
  });
});

/// One call of the viscoelastic force. A variant that takes no packed arrays gets plain ones.
struct Call {
  int solids;
  MemoryStep step;
  bool has_bulk_loss = true, is_orthotropic = false, is_oblique = false, saves = false;
  bool holds_displacements = false;
};

template <class Stored, class Real>
ForceViscoelastic<Real, Stored> draw_call(Trial<Real>& trial, const Call& call) {
  const std::size_t points = trial.plane_items();
  const int solids = call.solids;
  Relaxation<Real> relaxation{solids, {}};
  for (int l = 0; l < solids; ++l) {
    relaxation.solid[l] = {
        Real(0.875 - 0.125 * l), 0.0625, 0.125, {Real(1.5 + 0.25 * l), -0.5, 0.25, 0.125}};
  }
  const bool is_paired = trial.packs() && call.step != MemoryStep::plain;
  const bool splits = trial.packs() && call.step != MemoryStep::plain && call.is_orthotropic;
  const Elements<Real> elements = trial.elements();
  const std::size_t ranges = is_half<Stored> && solids > 0 ? points : 0;
  // Some of the strains of a light step that saves them outgrow their ranges.
  const Range range =
      call.saves && call.step == MemoryStep::light ? Range{1e-5, 1e-3} : Range{0.25, 0.5};
  ForceViscoelastic<Real, Stored> op{
      elements,
      trial.input(points, {1, 2}),
      trial.input(is_half<Stored> ? elements.size() : 0, {1, 2}),
      trial.input(call.is_orthotropic && !splits ? stiffness_planes * points : 0),
      trial.input(solids > 0 ? points : 0, {0, 0.25}),
      relaxation,
      trial.modified(is_paired ? 0 : points * strain_planes * solids),
      trial.modified(ranges, range),
      trial.output(call.saves ? strain_planes * points : 0),
      trial.output(call.saves ? ranges : 0),
      trial.input(trial.nodes()),
      trial.modified(trial.nodes()),
      0.75};
  if (splits) op.packed.orthotropic = trial.input(orthotropic_planes * points);
  if (splits && call.is_oblique) op.packed.oblique = trial.input(oblique_planes * points);
  if (!is_paired || solids == 0) return op;

  const bool has_trace = call.has_bulk_loss || is_half<Stored>;
  op.packed.holds_displacements = call.holds_displacements && !has_trace;
  const std::size_t pairs = has_trace ? 3 : op.packed.holds_displacements ? 1 : 2;
  const auto planes = [&](std::size_t count) -> MemoryPlanes<Real, Stored> {
    return {trial.modified(count * pairs * points), trial.modified(has_trace ? 0 : count * points)};
  };
  op.packed.step = call.step;
  op.packed.pairing = pairing_of(relaxation);
  op.packed.sum = planes(1);
  op.packed.rest = planes(solids - 1);
  return op;
}

/// Runs complete(arguments) for a full step of three solids; and on a small mesh, for all the rest.
template <class Stored, class Real, class Complete>
void run_viscoelastic(Trial<Real>& trial, const Complete& complete) {
  using enum MemoryStep;
  run_and_advance(trial, [&] { return complete(draw_call<Stored>(trial, {3, full})); });
  if (trial.plane_items() > 100'000) return;
  for (const Call& call : std::initializer_list<Call>{
           {.solids = 0, .step = full, .is_orthotropic = true, .is_oblique = true},
           {.solids = 2, .step = plain, .is_orthotropic = true, .saves = true},
           {.solids = 3, .step = light, .is_orthotropic = true, .saves = true},
           {.solids = 3, .step = light, .has_bulk_loss = false},
           {.solids = 4, .step = full, .has_bulk_loss = false, .saves = true}})
    trial.run(complete(draw_call<Stored>(trial, call)));
}

template <class Stored, class Real>
void run_with_displacements(Trial<Real>& trial) {
  using enum MemoryStep;
  if (!trial.packs() || trial.plane_items() > 100'000) return;
  for (const auto& [solids, step] : {std::pair{3, light}, {3, full}, {4, full}}) {
    const auto op = draw_call<Stored>(trial, {.solids = solids,
                                              .step = step,
                                              .has_bulk_loss = false,
                                              .saves = solids == 4,
                                              .holds_displacements = true});
    if (op.elements.curved.empty()) trial.run(op);
  }
}

const TrialRegistration lossy("force_viscoelastic",
                              []<class Real, class Stored = Real>(Trial<Real>& trial) {
                                run_viscoelastic<Stored>(trial, std::identity{});
                                if (!is_half<Stored>) run_with_displacements<Stored>(trial);
                              });

const TrialRegistration fluid("force_curved_fluid", []<class Real>(Trial<Real>& trial) {
  const std::size_t points = trial.plane_items();
  Elements<Real> elements = trial.elements();
  elements.curved = trial.input(metric_planes * points, {0.5, 1});
  run_and_advance(trial, [&] {
    return ForceCurvedFluid<Real>{
        elements, trial.input(points, {1, 2}), trial.modified(points),
        0.25,     trial.input(trial.nodes()),  trial.modified(trial.nodes()),
        0.75};
  });
});

const TrialRegistration solid(
    "force_curved_solid", []<class Real, class Stored = Real>(Trial<Real>& trial) {
      run_viscoelastic<Stored>(trial, [&](ForceViscoelastic<Real, Stored> op) {
        const std::size_t points = trial.plane_items();
        op.elements.curved = trial.input(metric_planes * points, {0.5, 1});
        const int planes = op.relaxation.solids == 2 ? 0 : gravity_planes;
        return ForceCurvedSolid<Real, Stored>{op, trial.input(planes * points)};
      });
    });

}  // namespace
}  // namespace starsem::codelets::forces
