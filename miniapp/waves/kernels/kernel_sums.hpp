#pragma once

#include "miniapp/waves/kernels/kernels.hpp"
#include "miniapp/waves/kernels/planet_sums.hpp"
#include "miniapp/waves/stepping/archive.hpp"
#include "starsem/operations/kernel_strain.hpp"
#include "starsem/operations/strain.hpp"

namespace starsem::waves {

/// The running sums behind the kernels, and the tasks that add to them.
template <class Real>
class KernelSums {
 public:
  /// The kernels of anisotropy are computed in any case if the body has some.
  KernelSums(const Body<Real>& body, bool wants_anisotropy);

  /// Adds the products of forward step n and adjoint step N − n, straight after the latter.
  void submit_step(const Snapshot<Real>& forward, const Snapshot<Real>& adjoint,
                   Wavefield<Real>& adjoint_field);

  /// Every `stride`-th step was added, of fields that were so many times too large.
  Kernels download(double dt, std::int64_t stride, double forward_scale,
                   double adjoint_scale) const;

  void exchange_with(Archive<Real> archive);

 private:
  struct Run {
    Array<Real> solid_products, fluid_products, anisotropic_products;
    Array<Pair<Real>> strain, adjoint_strain;  ///< of the step, where its products need them
  };

  struct Block {
    std::vector<Run> runs;
    Array<Real> inertia;
  };

  /// Submits one task, which calls add(task, run, sums, r) for the runs that `takes`.
  template <class Takes, class Add>
  void submit_for_runs(const char* name, std::size_t b, const Takes& takes, const Add& add);
  void submit_solid(std::size_t b, const typename Snapshot<Real>::Block& forward,
                    const typename Snapshot<Real>::Block& adjoint);

  const Body<Real>& body_;
  const Domain& of_ = body_.domain();
  bool has_anisotropy_;
  Chosen<Strain<Real>> strain_{of_, has_anisotropy_ || of_.kinds.has_attenuation()};
  Chosen<KernelElastic<Real>> elastic_{
      of_, of_.kinds.has(Kind::elastic) || of_.kinds.has(Kind::anisotropic)};
  Chosen<KernelInertia<Real>> inertia_{of_, of_.kinds.has(Matter::solid)};
  Chosen<KernelAcoustic<Real>> acoustic_{of_, of_.kinds.has(Matter::fluid)};
  Chosen<KernelAnisotropic<Real>> anisotropic_{of_, has_anisotropy_};
  ChosenByStorage<KernelViscoelastic, Real> viscoelastic_{of_, of_.kinds.has_attenuation()};
  std::vector<Block> blocks_;
  PlanetSums<Real> planet_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
