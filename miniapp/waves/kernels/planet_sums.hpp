#pragma once

#include "codelets/waves/kernels/planet/formula.hpp"
#include "miniapp/waves/kernels/attraction.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

/// The running sums behind what gravity and rotation add to the density's kernel. Without those two
/// it holds and does nothing.
template <class Real>
class PlanetSums {
 public:
  explicit PlanetSums(const Body<Real>& body);

  /// Comes straight after the adjoint field's step.
  void submit_step(const Snapshot<Real>& forward, const Snapshot<Real>& adjoint,
                   Wavefield<Real>& adjoint_field);

  /// Their part of K_ρ, where each step has that weight. All ranks call it.
  PointValues density_kernel(double weight) const;

  void exchange_with(Archive<Real> archive);

 private:
  struct Block {
    std::vector<Array<Real>> runs;  ///< GravityProducts in a solid, or ψ†·∇χ̈ in a fluid
    Array<Real> coriolis;           ///< at the solid's nodes
    Array<Real> contacts;           ///< ContactProducts at the fluid's nodes
  };

  void submit_gravity(std::size_t b, const typename Snapshot<Real>::Block& forward,
                      const typename Snapshot<Real>::Block& adjoint);
  void submit_coriolis(std::size_t b, const typename Snapshot<Real>::Block& forward,
                       const typename Snapshot<Real>::Block& adjoint,
                       Wavefield<Real>& adjoint_field);

  const Body<Real>& body_;
  const Domain& of_ = body_.domain();
  bool has_gravity_ = of_.problem.gravity != nullptr;
  bool rotates_ = of_.problem.rotation != 0;
  Chosen<codelets::KernelGravity<Real>> gravity_{of_, has_gravity_};
  Chosen<codelets::KernelContact<Real>> contact_{of_, has_gravity_};
  Chosen<codelets::KernelCoriolisSolid<Real>> solid_coriolis_{of_, rotates_};
  Chosen<codelets::KernelCoriolisFluid<Real>> fluid_coriolis_{of_, rotates_};
  std::vector<Block> blocks_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
