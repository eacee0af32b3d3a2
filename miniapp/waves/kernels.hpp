#pragma once

#include <string_view>

#include "miniapp/waves/subdomain.hpp"
#include "starsem/operations/kernel_elastic.hpp"
#include "starsem/operations/kernel_inertia.hpp"

namespace starsem::waves {

namespace kernel {
enum Index : std::uint8_t { rho, kappa, mu, rhop, alpha, beta, hess, hess_adjoint, count };

inline constexpr std::array<std::string_view, count> names{
    "rho", "kappa", "mu", "rhop", "alpha", "beta", "hess", "hess_adjoint"};
}  // namespace kernel

using KernelValues = std::array<double, kernel::count>;

/// The kernels at one point of an element. They are densities: δΨ = Σ volume · K · δln m.
struct KernelPoint {
  Point position;
  double volume;
  KernelValues values;
};

/// The time integrals of one block.
struct KernelIntegrals {
  std::vector<StrainProducts<double>> strain;    ///< per point
  std::vector<InertiaProducts<double>> inertia;  ///< per node
};

/// The kernels on this rank's elements.
class Kernels {
 public:
  Kernels(const Subdomain& subdomain, std::vector<KernelIntegrals> blocks)
      : subdomain_(&subdomain), blocks_(std::move(blocks)) {}

  const Subdomain& subdomain() const { return *subdomain_; }

  std::vector<KernelPoint> of_element(std::size_t block, std::size_t element) const;

  /// ∫ integrand dV over the whole mesh, for each kernel. All ranks call it.
  KernelValues integrate(const std::function<double(const Point&, double)>& integrand) const;
  KernelValues integrals() const;
  KernelValues norms() const;

 private:
  const Subdomain* subdomain_;
  std::vector<KernelIntegrals> blocks_;
};

}  // namespace starsem::waves
