#pragma once

#include "codelets/transport/conjugate_gradients.hpp"
#include "miniapp/transport/space.hpp"
#include "starsem/operations/force_acoustic.hpp"

namespace starsem::transport {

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
              workloads::codelet_for<Operation<Real>>(space.engine, space.problem.degree)) {}
  };

  Space<Real>& space_;
  Chosen<ForceAcoustic> stiffness_{space_};
  Chosen<codelets::transport::CgStart> start_{space_};
  Chosen<codelets::transport::CgProducts> products_{space_};
  Chosen<codelets::transport::CgScalars> scalars_{space_};
  Chosen<codelets::transport::CgUpdate> update_{space_};
  std::vector<runtime::Preparation> for_stiffness_;
  Field ones_;  ///< per point
  Field inverse_diagonal_ = space_.zeros(), r_ = space_.zeros(), z_ = space_.zeros(),
        p_ = space_.zeros(), s_ = space_.zeros(), w_ = space_.zeros();
  std::vector<Array<std::uint8_t>> owns_shared_;
  std::vector<Array<codelets::transport::CgSums>> chunk_sums_, block_sums_;
  Array<codelets::transport::CgSums> total_{1};
  Array<codelets::transport::CgState> state_{std::vector<codelets::transport::CgState>(1)};
  std::unique_ptr<runtime::Halo<double>> reduction_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::transport
