#include "mesh/geometry/quadrature.hpp"
#include "mesh/geometry/quality.hpp"
#include "miniapp/waves/domain/body.hpp"

namespace starsem::waves {

/// A node takes the mean over its elements, so that all its copies agree.
template <class Real>
void Body<Real>::set_pml_damping(Matter matter) {
  struct Sum {
    Vec3<Real> of_axis;
    Real friction, loss, corner, count;
  };
  const Pml& pml = domain.region.pml;
  std::vector<Point> places;
  mesh::for_each_reference_point(
      domain.basis, [&](int /*point*/, const Point& r, double /*weight*/) { places.push_back(r); });
  std::vector<std::vector<Sum>> sums(domain.blocks.size());
  for (std::size_t b = 0; b < sums.size(); ++b)
    sums[b].resize(domain.nodes_from(node_set::tracked, matter, b));

  for (const Group& group : domain.groups) {
    if (!group.is_in_pml() || group.matter() != matter) continue;
    const mesh::Block& block = domain.blocks[group.block];
    const mesh::NodeSubset& nodes = domain.nodes[matter][group.block];
    const std::size_t points = places.size();
    const auto edges = mesh::generated(group.size, [&](std::size_t e) {
      return mesh::quality_of(block.elements[group.first + e]).longest_edge;
    });
    mesh::for_each_point_by_node(
        std::span(block.node_of_point).subspan(group.first * points, group.size * points), points,
        [&](std::size_t i, LocalId node) {
          Sum& sum =
              sums[group.block][nodes.of_node[node] - nodes.first_of_group[node_set::tracked]];
          const std::size_t e = group.first + i / points;
          const int point = static_cast<int>(i % points);
          const Point x = block.elements[e].position(places[point]);
          const PmlLosses own =
              pml.losses_at(x, domain.medium(group.block, e, point, x), edges[i / points]);
          sum.of_axis += cast<Real>(pml.damping_at(x));
          sum.friction += static_cast<Real>(own.friction);
          sum.loss += static_cast<Real>(own.loss);
          sum.corner += static_cast<Real>(own.corner);
          sum.count += 1;
        });
  }
  assemble(matter, sums);
  for (std::size_t b = 0; b < sums.size(); ++b) {
    const View<codelets::PmlDamping> means = pml_damping[matter][b]->fill();
    for (std::size_t i = 0; i < means.size; ++i) {
      const auto& [of_axis, friction, loss, corner, count] = sums[b][i];
      if (count == 0) continue;
      const auto mean = [n = count](Real sum) { return codelets::ShortReal(sum / n); };
      means[i] = {{mean(of_axis.x), mean(of_axis.y), mean(of_axis.z)},
                  mean(friction),
                  mean(loss),
                  mean(corner)};
    }
  }
}

template void Body<float>::set_pml_damping(Matter);
template void Body<double>::set_pml_damping(Matter);

}  // namespace starsem::waves
