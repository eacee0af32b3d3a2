#include "miniapp/waves/mesh_report.hpp"

#include <algorithm>
#include <limits>

#include "mesh/quadrature.hpp"

namespace starsem::waves {

MeshReport report_mesh(const Subdomain& subdomain) {
  mesh::Quality worst{std::numeric_limits<double>::infinity(), 0, 1};
  double period = 0;
  for (const mesh::Block& block : subdomain.blocks) {
    for (const mesh::Element& element : block.elements) {
      const mesh::Quality quality = mesh::quality_of(element.shape);
      worst = {std::min(worst.shortest_edge, quality.shortest_edge),
               std::max(worst.longest_edge, quality.longest_edge),
               std::min(worst.scaled_jacobian, quality.scaled_jacobian)};
      const double wavelength = 4 * quality.longest_edge / block.degree;
      mesh::for_each_volume_point(
          subdomain.basis, element.shape, [&](int /*point*/, const Point& x, double /*volume*/) {
            period = std::max(period, wavelength / subdomain.problem.model(element, x).vs());
          });
    }
  }
  const runtime::World& world = subdomain.engine.world();
  return {{world.min(worst.shortest_edge), world.max(worst.longest_edge),
           world.min(worst.scaled_jacobian)},
          world.max(period)};
}

double count_nodes(const Subdomain& subdomain) {
  std::size_t owned = 0;
  for (const mesh::Block& block : subdomain.blocks) {
    owned += block.first_shared() + std::ranges::count(mesh::owned_shared_nodes(block), 1);
  }
  return subdomain.engine.world().sum(static_cast<double>(owned));
}

}  // namespace starsem::waves
