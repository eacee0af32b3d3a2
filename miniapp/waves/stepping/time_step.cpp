// The task graph of one time step. For each block, and in each of its matters:
//
//   force (rim) ── halo ──▶ the neighbours' assemble
//      └▶ force (core) ──▶ assemble ──▶ makeext ──▶ update
//
// Where the matters meet, couple_fluid comes before the fluid's makeext, and couple_solid between
// the two makeexts and the two updates.
#include <algorithm>

#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {
namespace {

template <class Stored>
const char* force_name(Force force) {
  return std::array{ForceElastic<float>::name, ForceViscoelastic<float, Stored>::name,
                    ForceAcoustic<float>::name, ForceCurvedSolid<float, Stored>::name,
                    ForceCurvedFluid<float>::name}[static_cast<int>(force)];
}

/// The arrays that take a matter's motion at this step, which are empty if there is no snapshot.
template <class Real>
std::array<View<Real>, 2> saved_motion(Task& task, Snapshot<Real>* snapshot, std::size_t b,
                                       Matter matter) {
  if (snapshot == nullptr) return {};
  auto& saved = snapshot->blocks[b][matter];
  return {task.write(saved.field), task.write(saved.acceleration)};
}

}  // namespace

template <class Real>
template <class Stored>
ForceViscoelastic<Real, Stored> Wavefield<Real>::viscoelastic_force(Task& task, std::size_t b,
                                                                    std::size_t r,
                                                                    Snapshot<Real>* snapshot) {
  const ElementRun<Real>& run = body_.blocks()[b].runs[r];
  StoredStrains<Real> nothing;
  StoredStrains<Real>& saved = snapshot != nullptr ? snapshot->blocks[b].felt_strain[r] : nothing;
  return {.elements = run.elements(task),
          .moduli = task.read(run.material).template as<const Pair<Stored>>(),
          .units = task.read(run.units),
          .anisotropy = task.read(run.anisotropy).template as<const Pair<Stored>>(),
          .loss = task.read(run.loss).template as<const Pair<Stored>>(),
          .relaxation = attenuates(run.kind) ? relaxation_ : Relaxation<Real>{},
          .memory = task.modify(blocks_[b].memory[r].planes).template as<Pair<Stored>>(),
          .range = task.modify(blocks_[b].memory[r].range),
          .saved_strain = task.write(saved.planes).template as<Pair<Stored>>(),
          .saved_range = task.write(saved.range),
          .displacement = task.read(blocks_[b].solid.field).template as<const Vec3<Real>>(),
          .impulse = task.modify(blocks_[b].solid.impulse).template as<Impulse<Real>>(),
          .dt = dt_};
}

/// impulse −= Δt K u, over run r.
template <class Real>
void Wavefield<Real>::add_force(Task& task, std::size_t b, std::size_t r, const Step<Real>& step) {
  const ElementRun<Real>& run = body_.blocks()[b].runs[r];
  const Codelets<Real>& all = body_.codelets();
  const Elements<Real> elements = run.elements(task);
  const View<const Real> material = task.read(run.material);
  const View<const Real> field = task.read(blocks_[b][matter_of(run.kind)].field);
  const View<Real> impulse = task.modify(blocks_[b][matter_of(run.kind)].impulse);
  switch (run.force) {
    case Force::elastic:
      return task.run(
          all.force_elastic,
          {elements, material.template as<const Moduli<Real>>(),
           field.template as<const Vec3<Real>>(), impulse.template as<Impulse<Real>>(), dt_},
          run.for_force);
    case Force::viscoelastic:
      return all.force_viscoelastic.use([&]<class Stored>(const auto& force, Stored) {
        task.run(force, viscoelastic_force<Stored>(task, b, r, step.snapshot), run.for_force);
      });
    case Force::acoustic:
      return task.run(all.force_acoustic, {elements, material, field, impulse, dt_}, run.for_force);
    case Force::curved_solid:
      return all.force_curved_solid.use([&]<class Stored>(const auto& force, Stored) {
        task.run(force,
                 {viscoelastic_force<Stored>(task, b, r, step.snapshot), task.read(run.gravity)},
                 run.for_force);
      });
    case Force::curved_fluid:
      return task.run(
          all.force_curved_fluid,
          {elements, material, task.modify(blocks_[b].coriolis[r]).template as<Pair<Real>>(), spin_,
           field, impulse, dt_},
          run.for_force);
  }
}

template <class Real>
View<Real> Wavefield<Real>::shared_impulse(Task& task, std::size_t b, Matter matter) {
  return task.modify(blocks_[b][matter].impulse)
      .last(layouts[matter].stride * body_.blocks()[b][matter].shared_nodes());
}

/// The task is named after its costliest force. The sources go with the first one, so that the halo
/// carries them. A block may share nodes of a matter in which it has no element.
template <class Real>
void Wavefield<Real>::submit_force(std::size_t b, Matter matter, bool on_rim,
                                   const Step<Real>& step) {
  const BodyBlock<Real>& block = body_.blocks()[b];
  const bool shares = block[matter].shared_nodes() > 0;
  const auto takes = [=](const ElementRun<Real>& run) {
    return matter_of(run.kind) == matter && (shares && run.is_rim) == on_rim;
  };
  const bool is_first = on_rim == shares;
  const auto last = std::find_if(block.runs.rbegin(), block.runs.rend(), takes);
  if (last == block.runs.rend() && !(on_rim && shares)) return;

  const auto force = [=, this, &block](Task& task) {
    for (std::size_t r = 0; r < block.runs.size(); ++r) {
      if (takes(block.runs[r])) add_force(task, b, r, step);
    }
    if (is_first && step.sources != nullptr) {
      step.sources->add(task, b, matter, step.number, task.modify(blocks_[b][matter].impulse), dt_);
    }
    if (is_first && matter == Matter::solid && step.noise.surface != nullptr) {
      step.noise.surface->take_part(task, b, step.number, step.noise.role,
                                    task.read(blocks_[b].solid.field),
                                    task.modify(blocks_[b].solid.impulse));
    }
    if (on_rim) halos_[matter].publish(task, b, shared_impulse(task, b, matter));
  };
  const auto name_of = body_.stores_halves() ? force_name<Half> : force_name<float>;
  body_.engine().graph().submit(last == block.runs.rend() ? "assemble" : name_of(last->force),
                                block.place, force,
                                on_rim ? runtime::Priority::urgent : runtime::Priority::normal);
}

template <class Real>
void Wavefield<Real>::submit_force(const Step<Real>& step) {
  for (const Matter matter : matters) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) submit_force(b, matter, /*on_rim=*/true, step);
    halos_[matter].exchange();
  }
  for (const Matter matter : matters) {
    for (std::size_t b = 0; b < blocks_.size(); ++b)
      submit_force(b, matter, /*on_rim=*/false, step);
  }
  for (const Matter matter : matters) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      if (body_.blocks()[b][matter].shared_nodes() == 0) continue;
      body_.engine().graph().submit(
          "assemble", body_.blocks()[b].place,
          [this, b, matter](Task& task) {
            halos_[matter].assemble(task, b, shared_impulse(task, b, matter));
          },
          runtime::Priority::urgent);
    }
  }
}

/// M (u⁺ − 2u + u⁻) = Δt² (13 Fⁿ − 2 Fⁿ⁻¹ + Fⁿ⁻²)/12
template <class Real>
void Wavefield<Real>::submit_makeext(Matter matter, std::int64_t step) {
  const auto submit = [&]<class Value, class Past, class Operation>(
                          const Chosen<Operation>& makeext, Value, Past) {
    submit_for_blocks(Operation::name, matter, [=, this, &makeext](Task& task, std::size_t b) {
      Nodal& own = blocks_[b][matter];
      task.run(makeext,
               {.weights = {Real{13} / 12, Real{-2} / 12, Real{1} / 12, 1},
                .value = task.modify(own.impulse).template as<Value>(),
                .previous = task.read(own.history[(step + 1) % 2]).template as<const Past>(),
                .oldest = task.modify(own.history[step % 2]).template as<Past>()});
    });
  };
  if (matter == Matter::fluid) {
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
  const auto [field, acceleration] = saved_motion(task, snapshot, b, Matter::solid);
  return {.displacement = task.modify(own.field).template as<Vec3<Real>>(),
          .impulse = task.modify(own.impulse).template as<Impulse<Real>>(),
          .velocity = task.modify(own.velocity).template as<Vec3<Real>>(),
          .damping = task.read(own.damping).template as<const Sym3<Real>>(),
          .saved_displacement = field.template as<Vec3<Real>>(),
          .saved_acceleration = acceleration.template as<Vec3<Real>>(),
          .dt = dt_,
          .spin = spin_};
}

template <class Real>
UpdateFluid<Real> Wavefield<Real>::fluid_update(Task& task, std::size_t b,
                                                Snapshot<Real>* snapshot) {
  Nodal& own = blocks_[b].fluid;
  const auto [field, acceleration] = saved_motion(task, snapshot, b, Matter::fluid);
  return {.potential = task.modify(own.field),
          .impulse = task.modify(own.impulse),
          .inverse_mass = task.read(own.inverse_mass),
          .rate = task.modify(own.velocity),
          .damping = task.read(own.damping),
          .saved_potential = field,
          .saved_acceleration = acceleration,
          .dt = dt_};
}

template <class Real>
void Wavefield<Real>::submit_for_contacts(const char* name,
                                          const std::function<void(Task&, std::size_t)>& body) {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    if (body_.blocks()[b].contacts.empty()) continue;
    body_.engine().graph().submit(
        name, body_.blocks()[b].place, [b, body](Task& task) { body(task, b); },
        runtime::Priority::urgent);
  }
}

template <class Real>
void Wavefield<Real>::submit_couple_fluid(double scale) {
  submit_for_contacts("couple_fluid", [=, this](Task& task, std::size_t b) {
    const View<Real> solid =
        body_.problem().gravity ? task.modify(blocks_[b].solid.impulse) : View<Real>{};
    task.run(body_.codelets().couple_fluid,
             {.contacts = task.read(body_.blocks()[b].contacts),
              .displacement = task.read(blocks_[b].solid.field).template as<const Vec3<Real>>(),
              .impulse = task.modify(blocks_[b].fluid.impulse),
              .scale = static_cast<Real>(scale),
              .solid_impulse = solid.template as<Impulse<Real>>(),
              .dt = dt_});
  });
}

template <class Real>
void Wavefield<Real>::submit_couple_solid(double of_change, double of_potential) {
  submit_for_contacts("couple_solid", [=, this](Task& task, std::size_t b) {
    task.run(body_.codelets().couple_solid,
             {.contacts = task.read(body_.blocks()[b].contacts),
              .fluid = fluid_update(task, b, nullptr),
              .impulse = task.modify(blocks_[b].solid.impulse).template as<Impulse<Real>>(),
              .of_change = static_cast<Real>(of_change),
              .of_potential = static_cast<Real>(of_potential)});
  });
}

template <class Real>
void Wavefield<Real>::submit_step(const Step<Real>& step) {
  submit_force(step);
  submit_couple_fluid(dt_);  // F_f += u·n W_s,  F −= ρg (u·r̂) n W_s
  if (scheme_ == Scheme::stormer3) {
    for (const Matter matter : matters) submit_makeext(matter, step.number);
  }
  submit_couple_solid(-1, 0);  // F −= χ̈ n W_s

  // (M_f + ½Δt C_f) χ̈ = F_f − C_f χ̇,  χ̇ += Δt χ̈,  χ += Δt χ̇
  submit_for_blocks("update_fluid", Matter::fluid, [this, step](Task& task, std::size_t b) {
    const UpdateFluid<Real> update = fluid_update(task, b, step.snapshot);
    if (step.recorder != nullptr) step.recorder->record(task, b, step.number, update);
    task.run(body_.codelets().update_fluid, update);
  });

  // (M + ½Δt C + Δt M Ω× + M_w nnᵀ) a = F − C v − 2M Ω×v,  v += Δt a,  u += Δt v
  submit_for_blocks("update_solid", Matter::solid, [this, step](Task& task, std::size_t b) {
    const UpdateSolid<Real> update = solid_update(task, b, step.snapshot);
    if (!blocks_[b].ocean.empty())
      task.run(body_.codelets().add_ocean, {task.read(blocks_[b].ocean), update});
    if (step.recorder != nullptr) step.recorder->record(task, b, step.number, update);
    task.run(body_.codelets().update_solid, update, blocks_[b].for_update);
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
