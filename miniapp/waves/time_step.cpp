// The task graph of one time step. For each block, and in each of its phases:
//
//   force (rim) ── halo ──▶ the neighbours' assemble
//      └▶ force (core) ──▶ assemble ──▶ makeext ──▶ update
//
// Where the phases meet, couple_fluid comes before the fluid's makeext, and couple_solid between
// the two makeexts and the two updates.
#include <algorithm>

#include "miniapp/waves/wavefield.hpp"

namespace starsem::waves {
namespace {

const char* force_name(Kind kind, bool in_halves) {
  if (kind == Kind::fluid) return ForceAcoustic<float>::name;
  if (kind == Kind::elastic) return ForceElastic<float>::name;
  return in_halves ? ForceViscoelastic<float, Half>::name : ForceViscoelastic<float>::name;
}

}  // namespace

/// impulse −= Δt K u, over run r.
template <class Real>
void Wavefield<Real>::add_force(Task& task, std::size_t b, std::size_t r, const Step<Real>& step) {
  const ElementRun<Real>& run = body_.blocks()[b].runs[r];
  const Codelets<Real>& all = body_.codelets();
  const Elements<Real> elements = run.elements(task);
  const View<const Real> material = task.read(run.material);
  const View<const Real> field = task.read(blocks_[b][phase_of(run.kind)].field);
  const View<Real> impulse = task.modify(blocks_[b][phase_of(run.kind)].impulse);
  if (run.kind == Kind::fluid) {
    return task.run(all.force_acoustic, {elements, material, field, impulse, dt_}, run.for_force);
  }
  const auto displacement = field.template as<const Vec3<Real>>();
  const auto solid_impulse = impulse.template as<Impulse<Real>>();
  if (run.kind == Kind::elastic) {
    return task.run(
        all.force_elastic,
        {elements, material.template as<const Moduli<Real>>(), displacement, solid_impulse, dt_},
        run.for_force);
  }
  StoredStrains<Real> nothing;
  StoredStrains<Real>& saved =
      step.snapshot != nullptr ? step.snapshot->blocks[b].felt_strain[r] : nothing;
  all.force_viscoelastic.use([&]<class Stored>(const auto& force, Stored) {
    task.run(force,
             {.elements = elements,
              .moduli = material.template as<const Pair<Stored>>(),
              .units = task.read(run.units),
              .anisotropy = task.read(run.anisotropy).template as<const Pair<Stored>>(),
              .loss = task.read(run.loss).template as<const Pair<Stored>>(),
              .relaxation = attenuates(run.kind) ? relaxation_ : Relaxation<Real>{},
              .memory = task.modify(blocks_[b].memory[r].planes).template as<Pair<Stored>>(),
              .range = task.modify(blocks_[b].memory[r].range),
              .saved_strain = task.write(saved.planes).template as<Pair<Stored>>(),
              .saved_range = task.write(saved.range),
              .displacement = displacement,
              .impulse = solid_impulse,
              .dt = dt_},
             run.for_force);
  });
}

template <class Real>
View<Real> Wavefield<Real>::shared_impulse(Task& task, std::size_t b, Phase phase) {
  return task.modify(blocks_[b][phase].impulse)
      .last(layouts[phase].stride * body_.blocks()[b][phase].shared_nodes());
}

/// The task is named after its costliest force. The sources go with the first one, so that the halo
/// carries them. A block may share nodes of a phase in which it has no element.
template <class Real>
void Wavefield<Real>::submit_force(std::size_t b, Phase phase, bool on_rim,
                                   const Step<Real>& step) {
  const BodyBlock<Real>& block = body_.blocks()[b];
  const bool is_first = on_rim == (block[phase].shared_nodes() > 0);
  const auto takes = [=](const ElementRun<Real>& run) {
    return phase_of(run.kind) == phase && run.is_rim == on_rim;
  };
  const auto last = std::find_if(block.runs.rbegin(), block.runs.rend(), takes);
  if (last == block.runs.rend() && !(on_rim && is_first)) return;

  const auto force = [=, this, &block](Task& task) {
    for (std::size_t r = 0; r < block.runs.size(); ++r) {
      if (takes(block.runs[r])) add_force(task, b, r, step);
    }
    if (is_first && step.sources != nullptr) {
      step.sources->add(task, b, phase, step.number, task.modify(blocks_[b][phase].impulse), dt_);
    }
    if (on_rim) halos_[phase].publish(task, b, shared_impulse(task, b, phase));
  };
  body_.engine().graph().submit(
      last == block.runs.rend() ? "assemble" : force_name(last->kind, body_.stores_halves()),
      block.place, force, on_rim ? runtime::Priority::urgent : runtime::Priority::normal);
}

template <class Real>
void Wavefield<Real>::submit_force(const Step<Real>& step) {
  for (const Phase phase : phases) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) submit_force(b, phase, /*on_rim=*/true, step);
    halos_[phase].exchange();
  }
  for (const Phase phase : phases) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      submit_force(b, phase, /*on_rim=*/false, step);
      if (body_.blocks()[b][phase].shared_nodes() == 0) continue;
      body_.engine().graph().submit(
          "assemble", body_.blocks()[b].place,
          [this, b, phase](Task& task) {
            halos_[phase].assemble(task, b, shared_impulse(task, b, phase));
          },
          runtime::Priority::urgent);
    }
  }
}

/// M (u⁺ − 2u + u⁻) = Δt² (13 Fⁿ − 2 Fⁿ⁻¹ + Fⁿ⁻²)/12
template <class Real>
void Wavefield<Real>::submit_makeext(Phase phase, std::int64_t step) {
  const auto submit = [&]<class Value, class Past, class Operation>(
                          const Chosen<Operation>& makeext, Value, Past) {
    submit_for_blocks(Operation::name, phase, [=, this, &makeext](Task& task, std::size_t b) {
      Nodal& own = blocks_[b][phase];
      task.run(makeext,
               {.weights = {Real{13} / 12, Real{-2} / 12, Real{1} / 12, 1},
                .value = task.modify(own.impulse).template as<Value>(),
                .previous = task.read(own.history[(step + 1) % 2]).template as<const Past>(),
                .oldest = task.modify(own.history[step % 2]).template as<Past>()});
    });
  };
  if (phase == Phase::fluid) {
    submit(body_.codelets().makeext_scalar, Real{}, Real{});
  } else if (body_.stores_halves()) {
    submit(body_.codelets().makeext_vector_fp16, Impulse<Real>{}, HalfVec3{});
  } else {
    submit(body_.codelets().makeext_vector, Impulse<Real>{}, Vec3<Real>{});
  }
}

template <class Real>
UpdateSolid<Real> Wavefield<Real>::solid_update(Task& task, std::size_t b,
                                                Snapshot<Real>* snapshot) {
  Nodal& own = blocks_[b].solid;
  typename Snapshot<Real>::Motion nothing;
  auto& saved = snapshot != nullptr ? snapshot->blocks[b].solid : nothing;
  return {.displacement = task.modify(own.field).template as<Vec3<Real>>(),
          .impulse = task.modify(own.impulse).template as<Impulse<Real>>(),
          .velocity = task.modify(own.velocity).template as<Vec3<Real>>(),
          .damping = task.read(own.damping).template as<const Sym3<Real>>(),
          .saved_displacement = task.write(saved.field).template as<Vec3<Real>>(),
          .saved_acceleration = task.write(saved.acceleration).template as<Vec3<Real>>(),
          .dt = dt_};
}

template <class Real>
UpdateFluid<Real> Wavefield<Real>::fluid_update(Task& task, std::size_t b,
                                                Snapshot<Real>* snapshot) {
  Nodal& own = blocks_[b].fluid;
  typename Snapshot<Real>::Motion nothing;
  auto& saved = snapshot != nullptr ? snapshot->blocks[b].fluid : nothing;
  return {.potential = task.modify(own.field),
          .impulse = task.modify(own.impulse),
          .inverse_mass = task.read(own.inverse_mass),
          .rate = task.modify(own.velocity),
          .damping = task.read(own.damping),
          .saved_potential = task.write(saved.field),
          .saved_acceleration = task.write(saved.acceleration),
          .dt = dt_};
}

template <class Real>
void Wavefield<Real>::submit_couple_fluid(double scale) {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const BodyBlock<Real>& block = body_.blocks()[b];
    if (block.contacts.empty()) continue;
    body_.engine().graph().submit(
        "couple_fluid", block.place,
        [=, this, &block](Task& task) {
          task.run(
              body_.codelets().couple_fluid,
              {.contacts = task.read(block.contacts),
               .displacement = task.read(blocks_[b].solid.field).template as<const Vec3<Real>>(),
               .impulse = task.modify(blocks_[b].fluid.impulse),
               .scale = static_cast<Real>(scale)});
        },
        runtime::Priority::urgent);
  }
}

template <class Real>
void Wavefield<Real>::submit_couple_solid(double of_change, double of_potential) {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const BodyBlock<Real>& block = body_.blocks()[b];
    if (block.contacts.empty()) continue;
    body_.engine().graph().submit(
        "couple_solid", block.place,
        [=, this, &block](Task& task) {
          task.run(body_.codelets().couple_solid,
                   {.contacts = task.read(block.contacts),
                    .fluid = fluid_update(task, b, nullptr),
                    .impulse = task.modify(blocks_[b].solid.impulse).template as<Impulse<Real>>(),
                    .of_change = static_cast<Real>(of_change),
                    .of_potential = static_cast<Real>(of_potential)});
        },
        runtime::Priority::urgent);
  }
}

template <class Real>
void Wavefield<Real>::submit_step(const Step<Real>& step) {
  submit_force(step);
  submit_couple_fluid(dt_);  // F_f += u·n W_s
  if (scheme_ == Scheme::stormer3) {
    for (const Phase phase : phases) submit_makeext(phase, step.number);
  }
  submit_couple_solid(-1, 0);  // F −= χ̈ n W_s

  // (M_f + ½Δt C_f) χ̈ = F_f − C_f χ̇,  χ̇ += Δt χ̈,  χ += Δt χ̇
  submit_for_blocks("update_fluid", Phase::fluid, [this, step](Task& task, std::size_t b) {
    const UpdateFluid<Real> update = fluid_update(task, b, step.snapshot);
    if (step.recorder != nullptr) step.recorder->record(task, b, step.number, update);
    task.run(body_.codelets().update_fluid, update);
  });

  // (M + ½Δt C + M_w nnᵀ) a = F − C v,  v += Δt a,  u += Δt v
  submit_for_blocks("update_solid", Phase::solid, [this, step](Task& task, std::size_t b) {
    const UpdateSolid<Real> update = solid_update(task, b, step.snapshot);
    if (!blocks_[b].ocean.empty())
      task.run(body_.codelets().add_ocean, {task.read(blocks_[b].ocean), update});
    if (step.recorder != nullptr) step.recorder->record(task, b, step.number, update);
    task.run(body_.codelets().update_solid, update);
  });
  if (step.recorder != nullptr) step.recorder->step_submitted(step.number);
}

template void Wavefield<float>::submit_force(const Step<float>&);
template void Wavefield<float>::submit_couple_fluid(double);
template void Wavefield<float>::submit_couple_solid(double, double);
template void Wavefield<float>::submit_step(const Step<float>&);
template void Wavefield<double>::submit_force(const Step<double>&);
template void Wavefield<double>::submit_couple_fluid(double);
template void Wavefield<double>::submit_couple_solid(double, double);
template void Wavefield<double>::submit_step(const Step<double>&);

}  // namespace starsem::waves
