#include "force.hpp"

namespace my_force {
namespace {

void on_cpu(const Force& op, const starsem::Launch& /*launch*/) {
  for (std::size_t e = 0; e < op.elements.size(); ++e) {
    const auto nodes = op.elements.node_of_point.slice(e * points, points);
    Vector u[points];
    Flux flux[points];
    for (int p = 0; p < points; ++p) u[p] = op.displacement[nodes[p]];
    for (int p = 0; p < points; ++p) flux[p] = flux_at(op, e, p, u);
    for (int p = 0; p < points; ++p) op.impulse[nodes[p]].sum += impulse_at(op, p, flux);
  }
}

void add_variants(starsem::Registry& registry) {
  registry.add({.name = "mine", .lowest_degree = 4, .highest_degree = 4}, on_cpu);
#if defined(STARSEM_CUDA) || defined(STARSEM_HIP)
  registry.add({.name = "mine",
                .device = starsem::Device::gpu,
                .lowest_degree = 4,
                .highest_degree = 4,
                .deterministic = false},
               on_gpu);
#endif
}

}  // namespace
}  // namespace my_force

STARSEM_PLUGIN(my_force::add_variants);
