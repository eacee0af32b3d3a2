#pragma once

#include "codelets/elements/plain_nodes.hpp"
#include "miniapp/waves/domain/body.hpp"
#include "miniapp/waves/stepping/early_tiles.hpp"
#include "starsem/operations/update_fluid.hpp"
#include "starsem/operations/update_solid.hpp"

namespace starsem::waves {

/// The field at step 0, by position; zero where a function is missing.
struct Initial {
  std::function<Point(const Point&)> displacement{};
  std::function<double(const Point&)> potential{};
};

/// What a snapshot of step n takes from the nodes of a solid.
enum class Saved : std::uint8_t {
  tracked_motion,  ///< u and a, in a field that tracks all nodes
  motion,          ///< u and a, for steps that seldom have a snapshot
  // With these two, a fluid tracks all nodes, and gives χ and χ̈.
  displacement,  ///< u
  velocity       ///< v at step n + ½
};

struct WavefieldOptions {
  double dt;
  /// Every node keeps the force of each step apart from its momentum.
  bool tracks_all = false;
  Initial initial{};
  int sense = 1;              ///< multiplies the rotation
  bool saves_strain = false;  ///< snapshots also take the felt strain of solids that attenuate
  /// For modes in place of time steps: the forces are −(K + ωG) u, where G joins fluid and solid
  /// both ways. Solids then keep their unrelaxed moduli, and nothing is extrapolated.
  std::optional<double> omega{};
  Saved saved = Saved::tracked_motion;
  bool is_on_trial = false;  ///< the levels leave each other a little less room than in a run
};

struct Step {
  std::int64_t number = 0;
  const FieldSet* snapshot = nullptr;  ///< a twin of the wavefield's results, for the step to fill
  bool is_recorded = true;             ///< by the receivers
  bool has_forces = true;              ///< or else the field is as the step before left it
  /// The step has been taken, and its forces act on the state after it, with no extrapolation.
  bool is_again = false;
  /// Nothing needs the nodes between its forces and its update, but what their terms have held.
  bool may_advance = false;

  int parity() const { return static_cast<int>(number % 2); }
};

/// The arrays of one matter in one block, which UpdateSolid and UpdateFluid describe.
template <class Real, Matter Of>
struct Unknown {
  static constexpr Matter matter = Of;
  static constexpr bool is_solid = Of == Matter::solid;
  static constexpr codelets::NodalLayout layout = is_solid ? layouts.solid : layouts.fluid;
  template <class InSolid, class InFluid>
  using Either = std::conditional_t<is_solid, InSolid, InFluid>;
  using Value = Either<Vec3<Real>, Real>;
  using Update = Either<UpdateSolid<Real>, UpdateFluid<Real>>;
  using PlainUpdate = UpdatePlain<Real, Value>;

  Unknown(Wavefield<Real>& of, std::size_t b);

  /// From WavefieldOptions::initial, at the nodes that are not held fixed.
  void set_initial_value() const;
  /// The arguments of its update, from the `first` node on. It fills a snapshot of u and a at the
  /// tracked nodes, if there is one.
  Update update(Task& task, const FieldSet* snapshot = nullptr, std::size_t first = 0) const;
  /// The plain nodes in a step, with nothing to write yet.
  PlainUpdate plain_nodes(Task& task, const Step& step) const;
  /// The same with all that the step writes.
  PlainUpdate plain_update(Task& task, const Step& step) const;
  /// The part of that which a group's force is to do, if any.
  Advance<Real, Value> advance(Task& task, const Step& step, const Group& group) const;
  /// What codelets::moving_momentum() needs for the velocity of a plain node in a step.
  PastMomenta<Value> past(Task& task, const Step& step) const;
  /// The impulse as plain reals, in `layout`.
  View<Real> impulse_reals(Task& task) const { return task.modify(impulse).template as<Real>(); }
  /// Of all nodes, at the last half step.
  std::vector<Value> download_velocity(std::int64_t steps_done) const;

  /// Under stormer3 the plain nodes keep the momenta of three steps, and the tracked ones the
  /// impulses of two, in arrays that the steps take in turn.
  Field<Value>& momenta_of(std::int64_t step) const { return *momenta[(step + 3) % 3]; }
  static std::string history_name(std::int64_t step) {
    return std::string(is_solid ? "" : "fluid_") + (step % 2 == 0 ? "even_history" : "odd_history");
  }

  const Wavefield<Real>& field;
  std::size_t block;
  std::size_t plain;    ///< so many nodes come before the tracked ones
  Field<Value>& value;  ///< u or χ
  Field<Either<Impulse<Real>, Real>>& impulse;
  Field<Real>& inverse_mass;  ///< of a fluid; a solid's lies within the impulse
  Field<Value>& velocity;     ///< of the tracked nodes
  Field<Either<Sym3<Real>, Real>>& damping;
  std::array<Field<Value>*, 3> momenta{};
  Field<Value>&saved_value, &saved_velocity, &saved_acceleration;  ///< in a snapshot
  EarlyTiles early;
  /// What a term adds to the mass of a tracked node, if one does.
  std::function<Sym3<double>(std::size_t node)> added_mass{};
};

/// E = (2M/Δt + C)⁻¹ C at a node.
template <class Real>
Sym3<double> damping_factor(const Body<Real>& body, Matter matter, std::size_t block,
                            std::size_t node, double dt);

}  // namespace starsem::waves
