#pragma once

#include <deque>

#include "miniapp/waves/stepping/unknown.hpp"

namespace starsem::waves {

/// The parts of a step, in their order. time_step.cpp has the formula of each.
namespace stage {
enum Stage : std::uint8_t {
  recall,  ///< the fine levels note the impulse as the last step left it
  rim_force,
  load,  ///< a block adds to the impulse what acts within its own elements or on their faces
  publish,
  core_force,
  assemble,
  couple_fluid,
  extrapolate,
  couple_solid,
  stretch,    ///< a PML filters the assembled impulse; a fluid's comes before couple_solid
  constrain,  ///< every copy of a node makes the same change to the assembled impulse
  observe,
  update
};
}  // namespace stage
using stage::Stage;

/// The state of a body between two steps, and the terms that advance it. A term is a piece of the
/// physics: it declares its arrays in `fields`, and adds its actions to the stages of the step.
template <class Real>
class Wavefield {
 public:
  /// It runs within a task; Task says what that allows.
  using Action = std::function<void(Task&, const Step&)>;

  /// Has the terms of the body's materials and boundaries. It takes no memory until start().
  Wavefield(const Body<Real>& of, WavefieldOptions how);

  /// For an action that may use any of the block's nodes. A task takes the name of the last of its
  /// actions that has one.
  void add(Stage stage, Matter matter, std::size_t block, Action action,
           const char* name = nullptr);
  /// For one that uses no plain nodes but these. The forces can then update the others early.
  void add_at(std::span<const LocalId> nodes, Stage stage, Matter matter, std::size_t block,
              Action action, const char* name = nullptr);
  /// impulse −= Δt K u, over a group. If it `advances`, it also does what Unknown::advance() asks.
  void add_force(const Group& group, Action action, const char* name, bool advances = false);

  /// Puts the field at step 0.
  void start();
  /// Unless it `keeps_apart`, its forces update what they can.
  void submit_step(Step step, bool keeps_apart = false);
  /// Its first half, which adds Δt times the assembled forces to the impulse.
  void submit_forces(const Step& step = {});
  /// Its second half, for the fluid and then for the solid.
  void submit_update(Matter matter, const Step& step);

  /// (u, p) ← (a u + b M⁻¹p, c M u), with p the impulse; submit_forces() assembles p again.
  void submit_recombine(double a, double b, double c);
  /// The inner products over the whole mesh, added in the order of the blocks.
  codelets::Products products(double fluid_weight = 1);
  std::future<bool> submit_health_check();

  void exchange_with(runtime::Archive& archive, std::int64_t steps_done,
                     const std::string& prefix = "");

  bool extrapolates() const { return domain.region.scheme == Scheme::stormer3 && !options.omega; }
  bool tracks_all(Matter matter) const;
  /// Whether plain nodes need more than UpdateSolid and UpdateFluid do to them.
  bool updates_plain_apart() const {
    return extrapolates() || options.saved != Saved::tracked_motion;
  }
  /// Visits each Unknown that has nodes.
  template <class Visit>
  void for_each_unknown(const Visit& visit) const {
    const auto visit_all = [&](const auto& unknowns) {
      for (const auto& own : unknowns) {
        if (!own.value.empty()) visit(own);
      }
    };
    visit_all(solids);
    visit_all(fluids);
  }

  const Body<Real>& body;
  const Domain& domain = body.domain;
  const WavefieldOptions options;
  const Real dt = static_cast<Real>(options.dt);
  /// ΩΔt, in this field's sense.
  const Real spin = static_cast<Real>(options.sense * domain.region.rotation * options.dt);
  FieldSet fields{domain.engine};
  /// For the terms whose state has another form in a checkpoint than in `fields`.
  std::vector<std::function<void(runtime::Archive&, std::int64_t, const std::string&)>> exchanges;
  /// Each submits the sub-steps of a matter, if that has fine levels.
  PerMatter<std::function<void(const Step&)>> substeps;
  /// What a mean step moves less than if it read all its arrays, and wrote all its state.
  double spared_bytes = 0;
  std::deque<Unknown<Real, Matter::solid>> solids;  ///< of each block
  std::deque<Unknown<Real, Matter::fluid>> fluids;

 private:
  struct NamedAction {
    Action action;
    const char* name;
  };
  using Actions = std::array<std::vector<NamedAction>, stage::update + 1>;
  /// For the inner products of one Unknown.
  struct Weighing {
    Field<std::uint8_t>* owns_shared;  ///< 1 where no lower block has the node
    /// Taken in turn, so that the next steps need not wait until the last sums have come home.
    std::array<Field<codelets::Products>*, 2> sums;
  };

  EarlyTiles& early_tiles(Matter matter, std::size_t block) {
    return matter == Matter::solid ? solids[block].early : fluids[block].early;
  }
  bool updates_early(Matter matter) const;
  void add_assembly();
  void add_coupling();
  void add_extrapolation();
  void add_updates();
  void prepare_products();
  static const char* name_of(std::span<const std::vector<NamedAction>> stages);
  void submit(Matter matter, Stage first, Stage last, const Step& step);
  template <class Own, class Number>
  codelets::NodalArrays<Real, Number> nodal_arrays(Task& task, const Own& own, View<Number> value,
                                                   View<Number> impulse) const;
  std::future<std::vector<codelets::Products>> submit_products(double fluid_weight = 1);

  PerMatter<std::vector<Actions>> actions_;  ///< of each block
  PerMatter<std::optional<runtime::Halo<Real>>> halos_;
  PerMatter<std::vector<Weighing>> weighings_;
  int weighing_side_ = 0;
  PerMatter<std::vector<runtime::Preparation>> for_update_;
  runtime::Codelet<UpdateSolid<Real>> update_solid_ =
      domain.codelet<UpdateSolid<Real>>(domain.has(Matter::solid));
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
