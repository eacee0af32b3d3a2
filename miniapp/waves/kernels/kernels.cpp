#include "miniapp/waves/kernels/kernels.hpp"

#include <algorithm>

#include "mesh/geometry/quadrature.hpp"

namespace starsem::waves {

void Kernels::add(const Kernels& other) {
  // That Hessian's sum is the third of a node's InertiaProducts, and of a point's FluidProducts.
  const auto add_items = [](std::vector<double>& own, const std::vector<double>& more, int reals) {
    for (std::size_t i = 0; i < own.size(); ++i) own[i] += i % reals == 2 ? 0 : more[i];
  };
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    add_items(blocks_[b].inertia, other.blocks_[b].inertia, 3);
    add_items(blocks_[b].planet, other.blocks_[b].planet, 1);
    for (std::size_t r = 0; r < blocks_[b].runs.size(); ++r) {
      KernelIntegrals::Run& run = blocks_[b].runs[r];
      add_items(run.products, other.blocks_[b].runs[r].products,
                domain_->kind_of(b, run.first) == Kind::fluid ? 4 : 2);
      add_items(run.anisotropic, other.blocks_[b].runs[r].anisotropic, 1);
    }
  }
}

std::vector<KernelPoint> Kernels::of_element(std::size_t block, std::size_t element) const {
  const Problem& problem = domain_->problem;
  const mesh::Element& cell = domain_->blocks[block].elements[element];
  const std::vector<LocalId> nodes = domain_->nodes_of(block, element);
  const KernelIntegrals::Run& run = *std::prev(
      std::ranges::upper_bound(blocks_[block].runs, element, {}, &KernelIntegrals::Run::first));
  std::vector<KernelPoint> points(nodes.size());
  TransverseKernels transverse;
  mesh::for_each_volume_point(
      domain_->basis, cell, [&](int point, const Point& position, double volume) {
        const PointInRun at{element - run.first, point, static_cast<int>(nodes.size())};
        const Medium medium = problem.model(cell, position);
        if (medium.kind() == Kind::fluid) {
          const double* sums = &run.products[4 * at.index()];
          const double cc = std::pow(problem.fluid_weight(medium), 2);
          points[point] = {
              position, volume,
              fluid_kernels(medium, {cc * sums[0], cc * sums[1], cc * sums[2], cc * sums[3]},
                            problem.gravity != nullptr)};
          return;
        }
        const double* sums = &run.products[2 * at.index()];
        points[point] = {
            position, volume,
            solid_kernels(
                medium, problem.attenuation.unrelaxed(medium), {sums[0], sums[1]},
                view_of(blocks_[block].inertia).as<const InertiaProducts<double>>()[nodes[point]])};
        if (count_ <= kernel::c11) return;
        Stiffness products{};
        for (int entry = 0; entry < stiffness_entries; ++entry)
          products[entry] = run.anisotropic[at.index(entry, stiffness_entries)];
        add_stiffness_kernels(points[point].values, medium, products);
        if (count_ > kernel::vpv) transverse.add(points[point].values, medium);
      });
  for (std::size_t p = 0; p < points.size() && !blocks_[block].planet.empty(); ++p) {
    for (const kernel::Index k : {kernel::rho, kernel::rhop})
      points[p].values[k] += blocks_[block].planet[element * points.size() + p];
  }
  return points;
}

KernelValues Kernels::integrate(
    const std::function<double(const mesh::Element&, const Point&, double)>& integrand) const {
  // Blocks are added in order, so the result does not depend on the ranks.
  std::vector<double> of_block(std::size_t{kernel::count} * domain_->dealing.blocks);
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const mesh::Block& block = domain_->blocks[b];
    double* sums = &of_block[std::size_t{kernel::count} * block.id];
    for (std::size_t e = 0; e < block.elements.size(); ++e) {
      for (const auto& [position, volume, values] : of_element(b, e)) {
        for (int k = 0; k < count_; ++k)
          sums[k] += volume * integrand(block.elements[e], position, values[k]);
      }
    }
  }
  of_block = domain_->engine.world().sum(of_block);
  KernelValues total{};
  for (std::size_t i = 0; i < of_block.size(); ++i) total[i % kernel::count] += of_block[i];
  return total;
}

KernelValues Kernels::integrals() const {
  return integrate([](const mesh::Element& /*element*/, const Point& /*position*/, double value) {
    return value;
  });
}

KernelValues Kernels::norms() const {
  KernelValues norms = integrate([](const mesh::Element& /*element*/, const Point& /*position*/,
                                    double value) { return value * value; });
  for (double& norm : norms) norm = std::sqrt(norm);
  return norms;
}

}  // namespace starsem::waves
