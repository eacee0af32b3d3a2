#include "miniapp/waves/kernels.hpp"

#include "mesh/quadrature.hpp"

namespace starsem::waves {
namespace {

KernelValues kernels_at(const Medium& medium, const StrainProducts<double>& strain,
                        const InertiaProducts<double>& inertia) {
  using namespace kernel;
  const double ratio = 4 * medium.mu / (3 * medium.kappa);
  KernelValues k{};
  k[rho] = -medium.density * inertia.displacement;
  k[kappa] = -medium.kappa * strain.dilatation;
  k[mu] = -2 * medium.mu * strain.deviator;
  k[rhop] = k[rho] + k[kappa] + k[mu];
  k[alpha] = 2 * (1 + ratio) * k[kappa];
  k[beta] = 2 * (k[mu] - ratio * k[kappa]);
  k[hess] = inertia.acceleration;
  k[hess_adjoint] = inertia.adjoint_acceleration;
  return k;
}

}  // namespace

std::vector<KernelPoint> Kernels::of_element(std::size_t block, std::size_t element) const {
  const mesh::Element& cell = subdomain_->blocks[block].elements[element];
  const std::span<const LocalId> nodes = subdomain_->blocks[block].nodes_of(element);
  const KernelIntegrals& sums = blocks_[block];
  std::vector<KernelPoint> points(nodes.size());
  mesh::for_each_volume_point(
      subdomain_->basis, cell.shape, [&](int point, const Point& position, double volume) {
        points[point] = {
            position, volume,
            kernels_at(subdomain_->problem.model(cell, position),
                       sums.strain[element * nodes.size() + point], sums.inertia[nodes[point]])};
      });
  return points;
}

KernelValues Kernels::integrate(
    const std::function<double(const Point&, double)>& integrand) const {
  // Blocks are added in order, so the result does not depend on the ranks.
  std::vector<double> of_block(std::size_t{kernel::count} * subdomain_->dealing.blocks);
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const mesh::Block& block = subdomain_->blocks[b];
    double* sums = &of_block[std::size_t{kernel::count} * block.id];
    for (std::size_t e = 0; e < block.elements.size(); ++e) {
      for (const auto& [position, volume, values] : of_element(b, e)) {
        for (int k = 0; k < kernel::count; ++k) sums[k] += volume * integrand(position, values[k]);
      }
    }
  }
  of_block = subdomain_->engine.world().sum(of_block);
  KernelValues total{};
  for (std::size_t i = 0; i < of_block.size(); ++i) total[i % kernel::count] += of_block[i];
  return total;
}

KernelValues Kernels::integrals() const {
  return integrate([](const Point& /*position*/, double value) { return value; });
}

KernelValues Kernels::norms() const {
  KernelValues norms =
      integrate([](const Point& /*position*/, double value) { return value * value; });
  for (double& norm : norms) norm = std::sqrt(norm);
  return norms;
}

}  // namespace starsem::waves
