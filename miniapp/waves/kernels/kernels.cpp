#include "miniapp/waves/kernels/kernels.hpp"

#include "mesh/geometry/quadrature.hpp"

namespace starsem::waves {

void Kernels::add(const Kernels& other, bool is_whole) {
  // That Hessian's sum is the third of a node's InertiaProducts, and of a point's FluidProducts.
  const auto add_items = [&](std::vector<double>& own, const std::vector<double>& more, int reals) {
    for (std::size_t i = 0; i < own.size(); ++i)
      own[i] += i % reals == 2 && !is_whole ? 0 : more[i];
  };
  for (std::size_t b = 0; b < domain_->blocks.size(); ++b) {
    add_items(sums_.inertia[b], other.sums_.inertia[b], 3);
    add_items(sums_.planet[b], other.sums_.planet[b], 1);
  }
  for (const Group& group : domain_->groups) {
    const std::size_t g = group.index;
    add_items(sums_.products[g], other.sums_.products[g], group.matter() == Matter::fluid ? 4 : 2);
    add_items(sums_.anisotropic[g], other.sums_.anisotropic[g], 1);
  }
}

void Kernels::exchange_with(runtime::Archive& archive, const std::string& prefix) {
  for (std::size_t b = 0; b < domain_->blocks.size(); ++b) {
    const Group all{nullptr, 0, b, 0, domain_->blocks[b].elements.size(), false};
    exchange(archive, prefix + "inertia", domain_->at_nodes(Matter::solid, b), sums_.inertia[b]);
    exchange(archive, prefix + "planet", domain_->at_points(all), sums_.planet[b]);
  }
  for (const Group& group : domain_->groups) {
    exchange(archive, prefix + (group.matter() == Matter::fluid ? "fluid" : "strain"),
             domain_->at_points(group), sums_.products[group.index]);
    exchange(archive, prefix + "anisotropic", domain_->in_planes(group, stiffness_entries),
             sums_.anisotropic[group.index]);
  }
}

std::vector<KernelPoint> Kernels::of_element(std::size_t block, std::size_t element) const {
  const Region& problem = domain_->region;
  const mesh::Element& cell = domain_->blocks[block].elements[element];
  const std::vector<LocalId> nodes = domain_->nodes_of(block, element);
  const Group& group = domain_->group_of(block, element);
  std::vector<KernelPoint> points(nodes.size());
  TransverseKernels transverse;
  mesh::for_each_volume_point(
      domain_->basis, cell, [&](int point, const Point& position, double volume) {
        if (group.is_in_pml()) {  // It is no part of the model.
          points[point] = {position, volume, {}};
          return;
        }
        const PointInRun at{element - group.first, point, static_cast<int>(nodes.size())};
        const Medium medium = domain_->medium(block, element, point, position);
        if (medium.matter() == Matter::fluid) {
          const double* sums = &sums_.products[group.index][4 * at.index()];
          const double cc = std::pow(problem.fluid_weight(medium), 2);
          points[point] = {
              position, volume,
              fluid_kernels(medium, {cc * sums[0], cc * sums[1], cc * sums[2], cc * sums[3]},
                            problem.gravity != nullptr)};
          return;
        }
        const double* sums = &sums_.products[group.index][2 * at.index()];
        points[point] = {
            position, volume,
            solid_kernels(
                medium, problem.attenuation.unrelaxed(medium), {sums[0], sums[1]},
                view_of(sums_.inertia[block]).as<const InertiaProducts<double>>()[nodes[point]])};
        if (count_ <= kernel::c11) return;
        Stiffness products{};
        for (int entry = 0; entry < stiffness_entries; ++entry)
          products[entry] = sums_.anisotropic[group.index][at.index(entry, stiffness_entries)];
        add_stiffness_kernels(points[point].values, medium, products);
        if (count_ > kernel::vpv) transverse.add(points[point].values, medium);
      });
  for (std::size_t p = 0; p < points.size() && !sums_.planet[block].empty(); ++p) {
    for (const kernel::Index k : {kernel::rho, kernel::rhop})
      points[p].values[k] += sums_.planet[block][element * points.size() + p];
  }
  return points;
}

KernelValues Kernels::integrate(
    const std::function<double(const mesh::Element&, const Point&, double)>& integrand) const {
  // Blocks are added in order, so the result does not depend on the ranks.
  std::vector<double> of_block(std::size_t{kernel::count} * domain_->dealing.blocks);
  for (std::size_t b = 0; b < domain_->blocks.size(); ++b) {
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
  return integrate([](const mesh::Element&, const Point&, double value) { return value; });
}

KernelValues Kernels::norms() const {
  KernelValues norms =
      integrate([](const mesh::Element&, const Point&, double value) { return value * value; });
  for (double& norm : norms) norm = std::sqrt(norm);
  return norms;
}

}  // namespace starsem::waves
