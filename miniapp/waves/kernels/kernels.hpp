#pragma once

#include "miniapp/waves/domain/domain.hpp"
#include "miniapp/waves/kernels/kernel_values.hpp"

namespace starsem::waves {

/// The kernels at one point of an element. They are densities: δΨ = Σ volume · K · δln m, or for
/// the 21 coefficients δΨ = Σ volume · K · δc.
struct KernelPoint {
  Point position;
  double volume;
  KernelValues values;
};

/// The time integrals behind the kernels.
struct KernelIntegrals {
  using Reals = std::vector<std::vector<double>>;
  Reals products{};     ///< of each group: the StrainProducts or FluidProducts of each point
  Reals anisotropic{};  ///< of each group, in planes, if they were summed
  Reals inertia{};      ///< of each block: the InertiaProducts of each node of the solid
  Reals planet{};       ///< of each block: what gravity and rotation add to K_ρ at each point
};

/// The kernels on this rank's elements.
class Kernels {
 public:
  Kernels(const Domain& domain, int count, KernelIntegrals sums)
      : domain_(&domain), count_(count), sums_(std::move(sums)) {}

  const Domain& domain() const { return *domain_; }
  /// So many of the kernels were computed; the rest are 0.
  int count() const { return count_; }

  /// Adds those of another pair of fields, but for the Hessian of the adjoint field with itself,
  /// unless the other `is_whole`, as another shot's are.
  void add(const Kernels& other, bool is_whole = false);
  void exchange_with(runtime::Archive& archive, const std::string& prefix);

  std::vector<KernelPoint> of_element(std::size_t block, std::size_t element) const;

  /// ∫ integrand dV over the whole mesh, for each kernel. All ranks call it.
  KernelValues integrate(
      const std::function<double(const mesh::Element&, const Point&, double)>& integrand) const;
  KernelValues integrals() const;
  KernelValues norms() const;

 private:
  const Domain* domain_;
  int count_;
  KernelIntegrals sums_;
};

}  // namespace starsem::waves
