// The terms that every wavefield has.
#include "miniapp/waves/stepping/wavefield.hpp"

#include "miniapp/waves/stepping/split_update.hpp"
#include "miniapp/waves/stepping/substeps.hpp"

namespace starsem::waves {
namespace {

/// The tracked nodes keep the impulses of the two steps before, and step n overwrites those of n
/// − 2.
template <class Makeext, class Past, class Real, class Own>
void add_makeext(Wavefield<Real>& field, const std::deque<Own>& unknowns) {
  const auto makeext = field.domain.template codelet<Makeext>(field.domain.has(Own::matter));
  for (const Own& own : unknowns) {
    if (own.value.empty()) continue;
    const Extent tracked = field.domain.list(own.block, own.velocity.size());
    const std::array history{
        &field.fields.template declare<Past>(Own::history_name(0), Role::state, tracked),
        &field.fields.template declare<Past>(Own::history_name(1), Role::state, tracked)};
    const auto extrapolate = [makeext, history, &own](Task& task, const Step& step) {
      if (step.is_again) return;
      task.run(makeext, {.weights = {Real{13} / 12, Real{-2} / 12, Real{1} / 12, 1},
                         .value = task.modify(own.impulse).last(own.velocity.size()),
                         .previous = task.read(*history[1 - step.parity()]),
                         .oldest = task.modify(*history[step.parity()])});
    };
    if (tracked.size > 0)
      field.add_at({}, stage::extrapolate, Own::matter, own.block, extrapolate, Makeext::name);
  }
}

}  // namespace

template <class Real>
Wavefield<Real>::Wavefield(const Body<Real>& of, WavefieldOptions how)
    : body(of), options(std::move(how)) {
  for (std::size_t b = 0; b < domain.blocks.size(); ++b) {
    solids.emplace_back(*this, b);
    fluids.emplace_back(*this, b);
    for (const Matter matter : matters) actions_[matter].emplace_back();
  }
  add_updates();
  for (const auto& material : body.materials) material->add_force(*this);
  for (const Boundary& boundary : domain.region.boundaries) {
    if (boundary.term) boundary.term(*this);
  }
  if (domain.dealing.blocks > 1) add_assembly();
  add_coupling();
  if (extrapolates()) add_extrapolation();
  if (body.levels && !options.omega) add_substeps(*this);
  prepare_products();
}

/// A variant that the user has chosen gets every node. So does makeext as a task of its own, and
/// then also under --deterministic, whose bits must not depend on how the tasks are fused.
template <class Real>
bool Wavefield<Real>::tracks_all(Matter matter) const {
  const bool is_solid = matter == Matter::solid;
  if (options.tracks_all || (is_solid ? spin != 0 : options.saved > Saved::motion)) return true;
  const codelets::Selection& selection = domain.engine.selection;
  if (selection.singles_out(is_solid ? UpdateSolid<Real>::name : UpdateFluid<Real>::name))
    return updates_plain_apart();
  const char* makeext = !is_solid                ? MakeextScalar<Real>::name
                        : domain.stores_halves() ? MakeextVectorFp16<Real>::name
                                                 : MakeextVector<Real>::name;
  return extrapolates() && (selection.singles_out(makeext) || selection.is_deterministic() ||
                            !domain.engine.graph().fuses);
}

/// The update stays whole for a user who chooses, times or traces it, and under --deterministic,
/// whose bits must not depend on that.
template <class Real>
bool Wavefield<Real>::updates_early(Matter matter) const {
  const codelets::Selection& selection = domain.engine.selection;
  const bool is_chosen = matter == Matter::solid
                             ? selection.singles_out(UpdateSolid<Real>::name) ||
                                   selection.singles_out(UpdatePlain<Real, Vec3<Real>>::name)
                             : selection.singles_out(UpdateFluid<Real>::name) ||
                                   selection.singles_out(UpdatePlain<Real, Real>::name);
  return !is_chosen && !selection.is_deterministic() && domain.engine.graph().fuses &&
         !tracks_all(matter) && !options.omega;
}

template <class Real>
void Wavefield<Real>::add(Stage stage, Matter matter, std::size_t block, Action action,
                          const char* name) {
  early_tiles(matter, block).hold_all();
  add_at({}, stage, matter, block, std::move(action), name);
}

template <class Real>
void Wavefield<Real>::add_at(std::span<const LocalId> nodes, Stage stage, Matter matter,
                             std::size_t block, Action action, const char* name) {
  early_tiles(matter, block).hold(nodes);
  actions_[matter][block][stage].push_back({std::move(action), name});
}

/// A block that shares none of a matter's nodes has one task for all its forces.
template <class Real>
void Wavefield<Real>::add_force(const Group& group, Action action, const char* name,
                                bool advances) {
  if (advances && updates_early(group.matter()))
    early_tiles(group.matter(), group.block).offer(group);
  const bool shares = !domain.nodes[group.matter()][group.block].shared_ids.empty();
  add_at({}, group.is_rim || !shares ? stage::rim_force : stage::core_force, group.matter(),
         group.block, std::move(action), name);
}

/// Null if there is no action. A block may share nodes of a matter in which it has no element.
template <class Real>
const char* Wavefield<Real>::name_of(std::span<const std::vector<NamedAction>> stages) {
  const char* name = nullptr;
  for (const std::vector<NamedAction>& stage : stages) {
    for (const NamedAction& own : stage)
      name = own.name != nullptr ? own.name : name != nullptr ? name : "assemble";
  }
  return name;
}

template <class Real>
void Wavefield<Real>::add_assembly() {
  for (const Matter matter : matters) {
    if (!domain.has(matter)) continue;
    halos_[matter].emplace(domain.engine, domain.halo_plans[matter], body.assembly,
                           layouts[matter].components, layouts[matter].stride);
  }
  for_each_unknown([&]<class Own>(const Own& own) {
    const std::size_t reals =
        Own::layout.stride * domain.nodes[Own::matter][own.block].shared_ids.size();
    if (reals == 0) return;
    add_at({}, stage::publish, Own::matter, own.block,
           [this, &own, reals](Task& task, const Step& step) {
             halos_[Own::matter]->publish(task, own.block, own.impulse_reals(task).last(reals),
                                          step.parity());
           });
    add_at({}, stage::assemble, Own::matter, own.block,
           [this, &own, reals](Task& task, const Step& step) {
             halos_[Own::matter]->assemble(task, own.block, own.impulse_reals(task).last(reals),
                                           step.parity());
           });
  });
}

/// No force updates the nodes of an interface early.
template <class Real>
void Wavefield<Real>::add_coupling() {
  const auto to_fluid = domain.codelet<codelets::CoupleFluid<Real>>();
  const auto to_solid = domain.codelet<codelets::CoupleSolid<Real>>();
  const Real omega = static_cast<Real>(options.omega.value_or(0));
  for (std::size_t b = 0; b < domain.blocks.size(); ++b) {
    if (body.contacts[b]->empty()) continue;
    const auto move_fluid = [=, this](Task& task, const Step& /*step*/) {
      task.run(to_fluid, {.contacts = task.read(*body.contacts[b]),
                          .displacement = task.read(solids[b].value),
                          .impulse = task.modify(fluids[b].impulse),
                          .scale = options.omega ? omega : dt,
                          .solid_impulse = domain.region.gravity ? task.modify(solids[b].impulse)
                                                                 : View<Impulse<Real>>{},
                          .dt = dt});
    };
    const auto press_solid = [=, this](Task& task, const Step& /*step*/) {
      task.run(to_solid, {.contacts = task.read(*body.contacts[b]),
                          .fluid = fluids[b].update(task),
                          .impulse = task.modify(solids[b].impulse),
                          .of_change = options.omega ? Real{0} : Real{-1},
                          .of_potential = omega});
    };
    add_at({}, stage::couple_fluid, Matter::fluid, b, move_fluid, "couple_fluid");
    add_at({}, stage::couple_solid, Matter::solid, b, press_solid, "couple_solid");
  }
}

template <class Real>
void Wavefield<Real>::add_extrapolation() {
  if (domain.stores_halves()) {
    add_makeext<MakeextVectorFp16<Real>, HalfVec3>(*this, solids);
  } else {
    add_makeext<MakeextVector<Real>, Vec3<Real>>(*this, solids);
  }
  add_makeext<MakeextScalar<Real>, Real>(*this, fluids);
}

/// Comes before the forces are added, so that its part of their task is first.
template <class Real>
void Wavefield<Real>::add_updates() {
  const auto add_all = [&]<class Own, class Update>(const std::deque<Own>& unknowns,
                                                    const runtime::Codelet<Update>& update) {
    const auto of_plain = domain.codelet<typename Own::PlainUpdate>(
        domain.has(Own::matter) && (updates_plain_apart() || updates_early(Own::matter)) &&
        !tracks_all(Own::matter));
    const auto copy =
        domain.codelet<codelets::Copy<Real>>(Own::is_solid && options.saved > Saved::motion);
    for (const Own& own : unknowns) {
      if (own.value.empty()) continue;
      const runtime::Preparation* prepared = &for_update_[Own::matter][own.block];
      const SplitUpdate<Real, Own> split{own, update, of_plain, copy, prepared};
      const auto act = [&own, split, is_apart = updates_plain_apart()](Task& task,
                                                                       const Step& step) {
        if (is_apart || (step.may_advance && own.early.any())) return split(task, step);
        task.run(split.of_tracked, own.update(task, step.snapshot), *split.prepared);
      };
      add_at({}, stage::update, Own::matter, own.block, act, Update::name);
      if (options.saved != Saved::motion || own.plain == 0) continue;
      add_at({}, stage::rim_force, Own::matter, own.block,
             [split](Task& task, const Step& step) { split.before_forces(task, step); });
    }
  };
  for (const Matter matter : matters) for_update_[matter].resize(domain.blocks.size());
  add_all(solids, update_solid_);
  add_all(fluids, domain.codelet<UpdateFluid<Real>>(domain.has(Matter::fluid)));
}

template <class Real>
void Wavefield<Real>::start() {
  runtime::Graph::wait();
  fields.reset();
  for_each_unknown([](const auto& own) { own.set_initial_value(); });
  for (const auto& own : solids) {
    if (own.value.empty()) continue;
    UpdateSolid<Real> on_host{};
    on_host.damping = own.damping.on_host();
    for_update_.solid[own.block] =
        update_solid_.prepare(on_host, domain.engine.devices_of(own.block));
  }
}

template class Wavefield<float>;
template class Wavefield<double>;

}  // namespace starsem::waves
