#pragma once

#include "codelets/waves/kernels/inertia_batch.hpp"
#include "miniapp/waves/kernels/kernels.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

/// For each of this rank's blocks, a number at each point of each element.
using PointValues = std::vector<std::vector<double>>;

/// A change of the density at one radius changes g at all those above. This adds that effect to
/// K_ρ, from ∂Ψ/∂ln g at each point. g is taken to follow the mean density over each sphere. All
/// ranks call it.
void add_attraction(PointValues& kernel, const Domain& domain, const PointValues& by_gravity);

/// The snapshots of forward step n and of adjoint step N − n. That step's u† is read in its field.
struct Meeting {
  const FieldSet &forward, &adjoint;
};

/// Of the update of the adjoint field's solid, which comes after that of its fluid.
enum class Moment : std::uint8_t { before_update, after_update };

/// The running sums behind the kernels, and the tasks that add to them.
template <class Real>
class KernelSums {
 public:
  /// The kernels of anisotropy are computed in any case if the body has some. The sums take no
  /// memory until start().
  KernelSums(const Wavefield<Real>& forward, const Wavefield<Real>& adjoint, bool wants_anisotropy);

  void start();
  void submit_step(const Meeting& meeting, Moment moment);

  /// Whether the snapshots have u and v† alone. Each step must then also be part of a batch.
  bool takes_batches() const { return adjoint_.options.saved == Saved::velocity; }
  static constexpr int largest_batch = codelets::KernelInertiaBatch<Real>::capacity;
  /// `later` is the forward snapshot of the step that met before these, or null if the forward
  /// field itself stands there.
  void submit_batch(const std::vector<Meeting>& meetings, const FieldSet* later);

  /// No step may be waiting for its batch.
  void exchange_with(runtime::Archive& archive, std::int64_t steps_done);
  /// Every `stride`-th step was added, of fields that were so many times too large. All ranks call
  /// it.
  Kernels download(std::int64_t stride, double forward_scale, double adjoint_scale) const;

  FieldSet fields;
  FieldSet carried;  ///< from one batch to the next

 private:
  using Action = std::function<void(Task&, const Meeting&)>;
  /// A block's actions of one name make one task.
  struct Job {
    std::string name;
    Moment moment;
    std::vector<Action> actions;
  };
  using Batch = codelets::KernelInertiaBatch<Real>;
  using Arrays = std::vector<const Field<Vec3<Real>>*>;
  /// The arrays of a block's batches.
  struct Tally {
    std::size_t block;
    Field<InertiaProducts<Real>>& sums;
    Field<Vec3<Real>>&last_velocity, &last_change;
  };

  template <class T>
  Field<T>& declare(const char* name, const Extent& extent, Role role = Role::state) {
    Field<T>& field = fields.declare<T>(name, role, extent);
    sums_[{name, extent.owner}] = &field;
    return field;
  }
  /// `weight` times the reals of a sum; nothing if there is no such sum.
  std::vector<double> reals_of(const std::string& name, std::size_t owner, double weight = 1) const;
  void add(std::size_t block, const char* name, Action action,
           Moment moment = Moment::before_update);

  void add_solids();
  template <class Stored>
  void add_felt_strains();
  void add_fluids();
  // These are in inertia_sums.cpp.
  void add_inertia();
  void submit_batch(const Tally& tally, Arrays displacement, Arrays velocity);
  void settle_parts(const Meeting& next);
  // What gravity and rotation add to the density's kernel; these are in planet_sums.cpp.
  void add_gravity();
  void add_rotation();
  PointValues planet_kernel(double weight) const;
  // What local steps add to the kernels of stiffness; these are in level_sums.cpp.
  void add_levels();
  void settle_levels(KernelIntegrals::Reals& products, double weight) const;

  const Wavefield<Real>&forward_, &adjoint_;
  const Domain& domain_ = forward_.domain;
  bool has_anisotropy_;
  std::map<std::pair<std::string, std::size_t>, const runtime::Buffer*> sums_;
  std::vector<std::vector<Job>> jobs_{domain_.blocks.size()};
  std::vector<Tally> tallies_;
  runtime::Codelet<Batch> batch_ =
      domain_.codelet<Batch>(takes_batches() && domain_.has(Matter::solid));
  bool is_by_parts_ = takes_batches();  ///< as the sums of inertia stand
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
