#pragma once

#include "miniapp/waves/kernels.hpp"
#include "miniapp/waves/wavefield.hpp"

namespace starsem::waves {

/// The running sums behind the kernels, and the tasks that add to them.
template <class Real>
class KernelSums {
 public:
  explicit KernelSums(const Solid<Real>& solid);

  /// Adds the products of forward step n and adjoint step N − n.
  void submit_step(const Snapshot<Real>& forward, const Snapshot<Real>& adjoint);

  /// `adjoint_scale` is the factor by which the adjoint sources were multiplied.
  Kernels download(double dt, double adjoint_scale) const;

  void save_to(SavedState& state) const;
  void restore_from(const SavedState& state);

 private:
  struct Run {
    const ElementRun<Real>* elements;
    Array<StrainProducts<Real>> sums;
  };

  struct Block {
    std::vector<Run> runs;
    Array<InertiaProducts<Real>> inertia;
  };

  const Solid<Real>& solid_;
  std::vector<Block> blocks_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
