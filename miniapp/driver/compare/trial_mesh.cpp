#include "miniapp/driver/compare/trial_mesh.hpp"

#include "mesh/blocks/block.hpp"
#include "mesh/geometry/gll.hpp"

namespace starsem::compare {

codelets::TrialMesh trial_mesh(const mesh::GridIndex& elements, int degree) {
  const auto jitter = [](const mesh::Point& vertex) {
    std::ranlux24_base generator(std::lround(1 + dot(vertex, mesh::Point{1, 1e3, 1e6})));
    std::uniform_real_distribution<double> draw(-0.15, 0.15);
    return vertex + mesh::Point{draw(generator), draw(generator), draw(generator)};
  };
  const mesh::Point size =
      cast<double>(Vec3<mesh::GlobalId>{elements[0], elements[1], elements[2]});
  mesh::Block block =
      mesh::make_block(mesh::BoxMesh({{}, size, elements, {}}, jitter), degree, 0, 1);
  codelets::TrialMesh trial{
      mesh::gll_basis(degree), std::move(block.node_of_point), {}, block.node_count};
  for (const mesh::Element& element : block.elements) trial.shapes.push_back(element.shape);
  return trial;
}

}  // namespace starsem::compare
