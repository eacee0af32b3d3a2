#pragma once

#include "miniapp/runtime/halo.hpp"
#include "miniapp/waves/restart.hpp"
#include "miniapp/waves/sources.hpp"

namespace starsem::waves {

/// A vector at the nodes of each of this rank's blocks.
template <class Real>
using NodalField = std::vector<Array<Vec3<Real>>>;

/// Allocates one on the blocks' workers, with no contents yet.
template <class Real>
NodalField<Real> allocate_field(const Solid<Real>& solid);

/// What the kernels need of one step.
template <class Real>
struct Snapshot {
  explicit Snapshot(const Solid<Real>& solid)
      : displacement(allocate_field(solid)), acceleration(allocate_field(solid)) {}

  NodalField<Real> displacement, acceleration;
};

/// One step, and what takes part in it.
template <class Real>
struct Step {
  std::int64_t number = 0;
  const Sources<Real>* sources = nullptr;
  Recorder<Real>* recorder = nullptr;
  Snapshot<Real>* snapshot = nullptr;  ///< needs Tracking::all_nodes
};

/// Which nodes keep the force of each step apart from their momentum.
enum class Tracking : std::uint8_t { needed_nodes, all_nodes };

/// Gives the displacement at a position.
using Displacement = std::function<Point(const Point&)>;

/// The state of a solid between two steps, and the tasks that advance it.
template <class Real>
class Wavefield {
 public:
  struct Block {
    Array<Vec3<Real>> displacement;
    Array<Impulse<Real>> impulse;
    Array<Vec3<Real>> velocity;  ///< of the tracked nodes
    /// The impulses of the two steps before, for stormer3. Step n overwrites entry n mod 2.
    std::array<Array<Vec3<Real>>, 2> history;
    Array<Sym3<Real>> damping;
    Array<codelets::Products> products;
  };

  /// Starts at rest, with no displacement unless one is given.
  Wavefield(const Solid<Real>& solid, Scheme scheme, double dt, Tracking tracking,
            const Displacement& initial = {});

  void submit_step(const Step<Real>& step);

  /// The first half of a step: the assembled Δt (f − K u) is added to the impulse.
  void submit_force(const Step<Real>& step = {});

  /// (u, p) ← (a u + b M⁻¹p, c M u), with p the impulse; submit_force() assembles p again.
  void submit_recombine(double a, double b, double c);

  /// The inner products over each of this rank's blocks.
  std::future<std::vector<codelets::Products>> submit_products();
  /// The inner products over the whole mesh, added in the order of the blocks.
  codelets::Products products();
  std::future<bool> submit_health_check();

  /// With all nodes tracked, this many fields are the whole state.
  static int checkpoint_fields(Scheme scheme) { return scheme == Scheme::stormer3 ? 4 : 2; }
  void submit_save(std::span<NodalField<Real>> checkpoint);
  void submit_restore(std::span<const NodalField<Real>> checkpoint);

  /// Between steps, for a checkpoint on disk. Only a new wavefield can be restored.
  void save_to(SavedState& state) const;
  void restore_from(const SavedState& state);

  Block& block(std::size_t b) { return blocks_[b]; }

 private:
  void add_force(Task& task, std::size_t b, const ElementRun<Real>& run, const Step<Real>& step);
  View<Real> shared_impulse(Task& task, std::size_t b);
  Array<Vec3<Real>>& state_field(std::size_t b, std::size_t field);

  const Solid<Real>& solid_;
  Scheme scheme_;
  Real dt_;
  std::vector<Block> blocks_;
  runtime::Halo<Real> halo_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
