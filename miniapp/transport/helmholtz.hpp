#pragma once

#include "codelets/transport/conjugate_gradients.hpp"
#include "miniapp/transport/space.hpp"
#include "starsem/operations/force_acoustic.hpp"

namespace starsem::transport {

using codelets::transport::CgState;
using codelets::transport::CgSums;

/// What the solves for one unknown have taken.
struct Effort {
  const char* unknown;  ///< for messages
  int last = 0;         ///< iterations
  double iterations = 0, solves = 0;
};

/// Solves (shift · B + diffusion · A) x = f by conjugate gradients. Without a shift the system is
/// singular, the diffusion must be 1, and x is found but for a constant.
template <class Real>
class Helmholtz {
 public:
  using Field = typename Space<Real>::Field;

  explicit Helmholtz(Space<Real>& space);
  /// Comes after Space::prepare().
  void prepare();

  /// Where each block puts its part of f, before assembly.
  Field& right_side() { return w_; }

  /// Starts from x, and keeps it on Dirichlet faces. It waits for the result, and throws
  /// NumericalError on all ranks if there is none.
  void solve(Field& x, double shift, double diffusion, Effort& effort);

 private:
  struct System {
    Field* x;
    Real shift, diffusion;
  };

  codelets::transport::CgVectors<Real> vectors(Task& task, std::size_t b, const System& system);
  void add_stiffness(Task& task, std::size_t b, const Field& field, Real factor);
  void submit_start(const System& system);
  void submit_iteration(const System& system, bool is_first);

  template <template <class> class Operation>
  struct Chosen : Codelet<Operation<Real>> {
    explicit Chosen(const Space<Real>& space)
        : Codelet<Operation<Real>>(
              space.blocks.template codelet<Operation<Real>>(space.problem.degree)) {}
  };

  Field scratch(const char* name) const { return space_.declare(name, Role::scratch); }

  /// A single item for the whole rank.
  template <class T>
  runtime::Field<T>& of_rank(const char* name) const {
    return blocks_.fields.declare<T>(name, Role::scratch, {1, blocks_.engine.place_of(0)});
  }

  Space<Real>& space_;
  workloads::Blocks& blocks_ = space_.blocks;
  Chosen<ForceAcoustic> stiffness_{space_};
  Chosen<codelets::transport::CgStart> start_{space_};
  Chosen<codelets::transport::CgProducts> products_{space_};
  Chosen<codelets::transport::CgScalars> scalars_{space_};
  Chosen<codelets::transport::CgUpdate> update_{space_};
  std::vector<runtime::Preparation> for_stiffness_;
  Field ones_;  ///< per point
  Field inverse_diagonal_ = scratch("inverse_diagonal"), r_ = scratch("r"), z_ = scratch("z"),
        p_ = scratch("p"), s_ = scratch("s"), w_ = scratch("w");
  PerBlock<std::uint8_t> owns_shared_;
  PerBlock<CgSums> chunk_sums_ = space_.template declare_by_chunk<CgSums>("chunk_sums");
  PerBlock<CgSums> block_sums_ =
      blocks_.declare<CgSums>("block_sums", Role::scratch, [](std::size_t) { return 1; });
  runtime::Field<CgSums>& total_ = of_rank<CgSums>("total");
  runtime::Field<CgState>& state_ = of_rank<CgState>("cg_state");
  std::unique_ptr<runtime::Halo<double>> reduction_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::transport
