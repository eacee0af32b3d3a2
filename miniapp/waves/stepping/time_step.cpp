// One time step, as docs/equations.md derives it. Each line below submits a task for each block
// that has something to do there, and StarPU orders the tasks by the arrays that they use:
//
//   force (rim) ── halo ──▶ the neighbours' assemble
//      └▶ force (core) ──▶ assemble ──▶ couple_fluid ──▶ makeext ──▶ couple_solid ──▶ update
//
// A force may also update the plain nodes that only it has a use for (see early_tiles.hpp).
// The terms of a wavefield fill the stages: its materials, boundaries, sources and receivers.
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

template <class Real>
void Wavefield<Real>::submit_forces(const Step& step) {
  using enum Matter;
  using namespace stage;

  // F = f − K u,  F_f = f_χ − K_f χ.  The halo carries the sums of the rim and of the loads, while
  // the core is computed.
  for (const Matter matter : matters) {
    submit(matter, recall, publish, step);
    if (auto& halo = halos_[matter]) halo->exchange(step.parity());
  }
  for (const Matter matter : matters) submit(matter, core_force, core_force, step);
  for (const Matter matter : matters) submit(matter, assemble, assemble, step);

  // F_f += u·n W_s;  under gravity also  F −= ρg (u·r̂) n W_s
  submit(fluid, couple_fluid, couple_fluid, step);

  // Under stormer3:  F ← (13 Fⁿ − 2 Fⁿ⁻¹ + Fⁿ⁻²)/12.  At plain nodes the update does that to Σ F.
  for (const Matter matter : matters) submit(matter, extrapolate, extrapolate, step);

  // In a PML:  F_f ← F_f/S − γ M_f χ̇
  submit(fluid, stretch, stretch, step);

  // In the fine levels:  F_f ← what moves their nodes as steps of Δt/2^k would
  if (substeps.fluid) substeps.fluid(step);

  // F −= χ̈ n W_s
  submit(solid, couple_solid, couple_solid, step);

  // In a PML:  F ← F/S − γ M v
  submit(solid, stretch, stretch, step);

  // The same sub-steps, for F
  if (substeps.solid) substeps.solid(step);
}

template <class Real>
void Wavefield<Real>::submit_step(Step step, bool keeps_apart) {
  step.may_advance = !keeps_apart;
  for_each_unknown([&]<class Own>(const Own& own) {
    early_tiles(Own::matter, own.block).plan(domain.tile_groups[Own::matter][own.block], own.plain);
  });

  submit_forces(step);

  // (M_f + ½Δt C_f) χ̈ = F_f − C_f χ̇,  χ̇ += Δt χ̈,  χ += Δt χ̇
  submit_update(Matter::fluid, step);

  // (M + ½Δt C + Δt M Ω× + M_w nnᵀ) a = F − C v − 2M Ω×v,  v += Δt a,  u += Δt v
  submit_update(Matter::solid, step);
}

template <class Real>
void Wavefield<Real>::submit_update(Matter matter, const Step& step) {
  submit(matter, stage::constrain, stage::update, step);
}

/// A block's actions in the stages from `first` to `last` make one task.
template <class Real>
void Wavefield<Real>::submit(Matter matter, Stage first, Stage last, const Step& step) {
  // The passes over the nodes go backwards, to start on what the forces left in a cache, and to end
  // on what they need first.
  const bool goes_backwards = first >= stage::extrapolate;
  // Others wait for all tasks but those of the core.
  const auto priority =
      first == stage::core_force ? runtime::Priority::normal : runtime::Priority::urgent;

  const std::size_t blocks = domain.blocks.size();
  for (std::size_t i = 0; i < blocks; ++i) {
    const std::size_t b = goes_backwards ? blocks - 1 - i : i;
    const std::span stages(&actions_[matter][b][first], &actions_[matter][b][last] + 1);
    const char* name = name_of(stages);
    if (name == nullptr) continue;
    const auto run = [stages, step](Task& task) {
      for (const std::vector<NamedAction>& stage : stages) {
        for (const NamedAction& own : stage) own.action(task, step);
      }
    };
    domain.engine.graph().submit(name, domain.engine.place_of(b), run, priority);
  }
}

template void Wavefield<float>::submit_forces(const Step&);
template void Wavefield<float>::submit_step(Step, bool);
template void Wavefield<float>::submit_update(Matter, const Step&);
template void Wavefield<double>::submit_forces(const Step&);
template void Wavefield<double>::submit_step(Step, bool);
template void Wavefield<double>::submit_update(Matter, const Step&);

}  // namespace starsem::waves
