#include "miniapp/waves/survey/hydrophone.hpp"

namespace starsem::waves {
namespace {

/// Moves (ξ, η, ζ) onto the faces that only rounding parts it from.
Point on_faces(Point r) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(r[axis]) >= 1 - mesh::face_tolerance) r[axis] = std::copysign(1, r[axis]);
  }
  return r;
}

/// With the weights φ, if a fluid has every node that counts at a place in a solid.
std::optional<Hydrophone> wet_nodes(const Domain& domain, const mesh::Location& location) {
  const auto nodes = domain.blocks[location.block].nodes_of(location.element);
  const auto functions = mesh::shape_functions(domain.basis, domain.element_at(location),
                                               on_faces(location.reference));
  Hydrophone wet{};
  for (std::size_t a = 0; a < nodes.size(); ++a) {
    if (functions[a].value == 0) continue;
    wet.nodes.push_back(domain.nodes.fluid[location.block].of_node[nodes[a]]);
    wet.weights.push_back(functions[a].value);
    if (wet.nodes.back() == mesh::NodeSubset::absent) return std::nullopt;
  }
  return wet;
}

}  // namespace

std::vector<std::optional<Hydrophone>> find_hydrophones(const Survey& survey) {
  const Domain& domain = survey.domain;
  const Region& problem = domain.region;
  std::vector<std::optional<Hydrophone>> found(survey.receivers.size());
  std::vector<std::pair<std::size_t, Hydrophone>> candidates;
  std::vector<Point> points;
  for (std::size_t r = 0; r < found.size() && domain.has_both_matters(); ++r) {
    const mesh::Location& location = survey.receivers[r].location;
    if (domain.matter_at(location) != Matter::solid) continue;
    if (const std::optional<Hydrophone> wet = wet_nodes(domain, location)) {
      candidates.emplace_back(r, *wet);
      points.push_back(domain.element_at(location).position(on_faces(location.reference)));
    }
  }
  // The fluid's element may be another rank's.
  mesh::for_each_near(*problem.mesh, points, [&](const mesh::Element& element, std::size_t p) {
    const Point& x = points[p];
    if (!mesh::reference_coordinates(element, x)) return;
    const Medium medium = problem.model(element, x);
    if (medium.matter() != Matter::fluid) return;
    Hydrophone& hydrophone = found[candidates[p].first].emplace(candidates[p].second);
    for (double& weight : hydrophone.weights) weight *= problem.fluid_weight(medium);
    if (problem.gravity) hydrophone.lift = (-medium.density * problem.gravity(mesh::length(x))) * x;
  });
  return found;
}

}  // namespace starsem::waves
