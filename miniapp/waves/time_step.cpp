// The task graph of one time step. For each block:
//
//   force (rim) ── halo ──▶ the neighbours' assemble
//      └▶ force (core) ──▶ assemble ──▶ makeext ──▶ update
#include "miniapp/waves/wavefield.hpp"

namespace starsem::waves {

/// impulse += Δt (f − K u). The sources go with the first run, so that the halo carries them.
template <class Real>
void Wavefield<Real>::add_force(Task& task, std::size_t b, const ElementRun<Real>& run,
                                const Step<Real>& step) {
  const View<Impulse<Real>> impulse = task.modify(blocks_[b].impulse);
  task.run(solid_.codelets().force,
           {.elements = solid_.elements(task, run),
            .moduli = task.read(run.moduli),
            .displacement = task.read(blocks_[b].displacement),
            .impulse = impulse,
            .dt = dt_},
           run.for_force);
  const ElementRun<Real>& rim = solid_.blocks()[b].rim;
  if (step.sources != nullptr && (&run == &rim || rim.empty())) {
    step.sources->add(task, b, step.number, impulse, dt_);
  }
}

template <class Real>
View<Real> Wavefield<Real>::shared_impulse(Task& task, std::size_t b) {
  return task.modify(blocks_[b].impulse)
      .last(solid_.blocks()[b].shared_nodes())
      .template as<Real>();
}

template <class Real>
void Wavefield<Real>::submit_force(const Step<Real>& step) {
  runtime::Graph& graph = solid_.engine().graph();
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const SolidBlock<Real>& solid = solid_.blocks()[b];
    if (solid.rim.empty()) continue;
    const auto force_on_rim = [this, b, &solid, step](Task& task) {
      add_force(task, b, solid.rim, step);
      halo_.publish(task, b, shared_impulse(task, b));
    };
    graph.submit("force_elastic", solid.place, force_on_rim, runtime::Priority::urgent);
  }
  halo_.exchange();
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const SolidBlock<Real>& solid = solid_.blocks()[b];
    if (!solid.core.empty()) {
      graph.submit("force_elastic", solid.place,
                   [this, b, &solid, step](Task& task) { add_force(task, b, solid.core, step); });
    }
    if (!solid.rim.empty()) {
      graph.submit("assemble", solid.place,
                   [this, b](Task& task) { halo_.assemble(task, b, shared_impulse(task, b)); });
    }
  }
}

template <class Real>
void Wavefield<Real>::submit_step(const Step<Real>& step) {
  submit_force(step);

  runtime::Graph& graph = solid_.engine().graph();
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const runtime::Place& place = solid_.blocks()[b].place;
    Block& block = blocks_[b];

    // M (u⁺ − 2u + u⁻) = Δt² (13 Fⁿ − 2 Fⁿ⁻¹ + Fⁿ⁻²)/12
    if (scheme_ == Scheme::stormer3) {
      graph.submit("makeext_vector", place, [this, &block, step](Task& task) {
        task.run(solid_.codelets().makeext,
                 {.weights = {Real{13} / 12, Real{-2} / 12, Real{1} / 12, 1},
                  .value = task.modify(block.impulse),
                  .previous = task.read(block.history[(step.number + 1) % 2]),
                  .oldest = task.modify(block.history[step.number % 2])});
      });
    }

    // (M + ½Δt C) a = F − C v,  v += Δt a,  u += Δt v
    graph.submit("update_solid", place, [this, b, &block, step](Task& task) {
      UpdateSolid<Real> update{.displacement = task.modify(block.displacement),
                               .impulse = task.modify(block.impulse),
                               .velocity = task.modify(block.velocity),
                               .damping = task.read(block.damping),
                               .saved_displacement = {},
                               .saved_acceleration = {},
                               .dt = dt_};
      if (step.snapshot != nullptr) {
        update.saved_displacement = task.write(step.snapshot->displacement[b]);
        update.saved_acceleration = task.write(step.snapshot->acceleration[b]);
      }
      if (step.recorder != nullptr) step.recorder->record(task, b, step.number, update);
      task.run(solid_.codelets().update, update);
    });
  }
  if (step.recorder != nullptr) step.recorder->step_submitted(step.number);
}

template void Wavefield<float>::submit_force(const Step<float>&);
template void Wavefield<double>::submit_force(const Step<double>&);
template void Wavefield<float>::submit_step(const Step<float>&);
template void Wavefield<double>::submit_step(const Step<double>&);

}  // namespace starsem::waves
