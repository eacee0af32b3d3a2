#include "codelets/registry/trial.hpp"

#include "codelets/elements/plain_nodes.hpp"
#include "starsem/operations/update_fluid.hpp"
#include "starsem/operations/update_solid.hpp"

namespace starsem::codelets::updates {
namespace {

/// Has nodes of every kind, and runs plainly, with a snapshot, and with rotation.
const TrialRegistration solid("update_solid", []<class Real>(Trial<Real>& trial) {
  const auto damping_of = [](std::size_t i) -> Real {
    return (i / 300 % 2 == 0 ? 0 : static_cast<Real>(i % 7)) / 8;
  };
  for (const auto& [saves, rotates] : {std::pair{false, false}, {true, false}, {false, true}}) {
    const std::size_t nodes =
        rotates ? std::min<std::size_t>(trial.nodes(), 5000) : trial.nodes() / 2;
    const std::size_t tracked = nodes / 5;
    trial.run(UpdateSolid<Real>{
        trial.modified(nodes), trial.modified(nodes), trial.modified(rotates ? nodes : tracked),
        trial.table(rotates ? 0 : tracked / 2 * 6, damping_of).template as<const Sym3<Real>>(),
        trial.output(saves ? tracked : 0), trial.output(saves ? tracked : 0), 0.75,
        Real(rotates ? 0.25 : 0)});
  }
});

/// Has nodes of every kind, and runs with and without a snapshot in turn.
const TrialRegistration fluid("update_fluid", []<class Real>(Trial<Real>& trial) {
  for (const bool saves : {false, true}) {
    const std::size_t nodes = trial.nodes();
    const std::size_t tracked = nodes / 5;
    trial.run(UpdateFluid<Real>{trial.modified(nodes), trial.modified(nodes), trial.input(nodes),
                                trial.modified(tracked), trial.input(tracked / 2),
                                trial.output(saves ? tracked : 0),
                                trial.output(saves ? tracked : 0), 0.75});
  }
});

/// Runs under stormer3, then with all that can be saved, without moving, and on some tiles.
template <class Real, class Value>
void run_plain(Trial<Real>& trial) {
  using Update = UpdatePlain<Real, Value>;
  const auto nodes_with = [&](std::size_t nodes, bool has_past) {
    return Update{trial.input(nodes),
                  trial.input(Update::is_solid ? 0 : nodes),
                  {trial.input(has_past ? nodes : 0), trial.input(has_past ? nodes : 0)},
                  0.75};
  };
  Update step = nodes_with(trial.nodes(), true);
  step.value = trial.modified(trial.nodes());
  step.saved_momentum = trial.output(trial.nodes());
  trial.run(step);

  const std::size_t few = std::min<std::size_t>(trial.nodes(), 5000);
  Update snapshot = nodes_with(few, false);
  snapshot.value = trial.modified(few);
  snapshot.saved_value = trial.output(few);
  snapshot.saved_velocity = trial.output(few);
  snapshot.saved_acceleration = trial.modified(few);
  trial.run(snapshot);

  Update still = nodes_with(few, true);
  still.saved_velocity = trial.output(few);
  trial.run(still);

  Update some = nodes_with(few, false);
  some.value = trial.modified(few);
  const std::size_t last = (few - 1) / tile_nodes;
  some.tiles =
      trial.table(last / 2 + 1, [=](std::size_t i) { return static_cast<LocalId>(last - 2 * i); });
  trial.run(some);
}

const TrialRegistration plain_solid("update_plain_solid", []<class Real>(Trial<Real>& trial) {
  run_plain<Real, Vec3<Real>>(trial);
});

const TrialRegistration plain_fluid("update_plain_fluid", []<class Real>(Trial<Real>& trial) {
  run_plain<Real, Real>(trial);
});

}  // namespace
}  // namespace starsem::codelets::updates
