#pragma once

#include "miniapp/runtime/comm/halo.hpp"
#include "miniapp/waves/stepping/archive.hpp"
#include "miniapp/waves/stepping/snapshot.hpp"
#include "miniapp/waves/survey/noise_surface.hpp"
#include "miniapp/waves/survey/sources.hpp"

namespace starsem::waves {

/// One step, and what takes part in it.
template <class Real>
struct Step {
  std::int64_t number = 0;
  const Sources<Real>* sources = nullptr;
  Recorder<Real>* recorder = nullptr;
  Snapshot<Real>* snapshot = nullptr;  ///< needs Tracking::all_nodes
  NoisePart<Real> noise{};
};

/// Which nodes keep the force of each step apart from their momentum.
enum class Tracking : std::uint8_t { needed_nodes, all_nodes };

/// The field at step 0, by position; zero where a function is missing.
struct Initial {
  std::function<Point(const Point&)> displacement{};
  std::function<double(const Point&)> potential{};
};

struct WavefieldOptions {
  Scheme scheme;
  double dt;
  Tracking tracking = Tracking::needed_nodes;
  Initial initial{};
  bool relaxes = true;  ///< or else solids keep their unrelaxed moduli, and have no memory
  int sense = 1;        ///< multiplies the rotation
};

/// The state of a body between two steps, and the tasks that advance it.
template <class Real>
class Wavefield {
 public:
  /// One matter of one block, as the reals of the arrays that UpdateSolid and UpdateFluid describe.
  struct Nodal {
    Array<Real> field, impulse;
    Array<Real> inverse_mass;  ///< of a fluid; a solid's lies within the impulse
    Array<Real> velocity;      ///< of the tracked nodes
    /// The impulses of the two steps before, for stormer3. Step n overwrites entry n mod 2.
    std::array<Array<Real>, 2> history;
    Array<Real> damping;
    Array<codelets::Products> products;
  };

  struct Block : PerMatter<Nodal> {
    std::vector<StoredStrains<Real>> memory;  ///< of each run
    std::vector<Array<Real>> coriolis;        ///< of each run of a fluid that rotates
    runtime::Preparation for_update;
    Array<codelets::OceanNode<Real>> ocean;
  };

  /// Starts at rest.
  Wavefield(const Body<Real>& body, const WavefieldOptions& options);

  void submit_step(const Step<Real>& step);

  /// The first half of a step: the assembled Δt (f − K u) is added to the impulse.
  void submit_force(const Step<Real>& step = {});

  /// Adds scale · u·n W_s to the fluid's impulse.
  void submit_couple_fluid(double scale);
  /// Adds (of_change · Δt χ̈ + of_potential · χ) n W_s to the solid's.
  void submit_couple_solid(double of_change, double of_potential);

  /// (u, p) ← (a u + b M⁻¹p, c M u), with p the impulse; submit_force() assembles p again.
  void submit_recombine(double a, double b, double c);

  /// The inner products over the whole mesh, added in the order of the blocks.
  codelets::Products products();
  std::future<bool> submit_health_check();

  /// With all nodes tracked, these are the whole state of a block.
  std::vector<Array<Real>*> arrays(std::size_t b);

  /// Between steps, for a checkpoint on disk. Only a new wavefield can be restored.
  void exchange_with(Archive<Real> archive);

  Block& block(std::size_t b) { return blocks_[b]; }
  Real dt() const { return dt_; }
  /// ΩΔt, in this field's sense.
  Real spin() const { return spin_; }

 private:
  void start(std::size_t b, Matter matter, const WavefieldOptions& options);
  void add_force(Task& task, std::size_t b, std::size_t r, const Step<Real>& step);
  template <class Stored>
  ForceViscoelastic<Real, Stored> viscoelastic_force(Task& task, std::size_t b, std::size_t r,
                                                     Snapshot<Real>* snapshot);
  void submit_force(std::size_t b, Matter matter, bool on_rim, const Step<Real>& step);
  void submit_makeext(Matter matter, std::int64_t step);
  View<Real> shared_impulse(Task& task, std::size_t b, Matter matter);
  UpdateSolid<Real> solid_update(Task& task, std::size_t b, Snapshot<Real>* snapshot);
  UpdateFluid<Real> fluid_update(Task& task, std::size_t b, Snapshot<Real>* snapshot);
  std::future<std::vector<codelets::Products>> submit_products();
  /// Submits body(task, b) for each block that has nodes of the matter.
  template <class Function>
  void submit_for_blocks(const char* name, Matter matter, const Function& body) {
    // Backwards, to start on what the forces left in a cache, and end on what they need first.
    for (std::size_t b = blocks_.size(); b-- > 0;) {
      if (blocks_[b][matter].field.empty()) continue;
      body_.engine().graph().submit(
          name, body_.blocks()[b].place, [b, body](Task& task) { body(task, b); },
          runtime::Priority::urgent);
    }
  }
  /// And for each that has a fluid meet a solid.
  void submit_for_contacts(const char* name, const std::function<void(Task&, std::size_t)>& body);

  const Body<Real>& body_;
  Scheme scheme_;
  Real dt_, spin_;
  Relaxation<Real> relaxation_;
  std::vector<Block> blocks_;
  PerMatter<runtime::Halo<Real>> halos_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
