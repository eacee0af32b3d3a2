#include "miniapp/waves/survey/noise_surface.hpp"

#include <fmt/format.h>

#include "miniapp/runtime/machine/free_memory.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using NoiseNodes = std::map<LocalId, codelets::NoiseNode<double>>;

NoiseNodes noise_nodes(const Domain& domain, std::size_t b) {
  const Noise& noise = domain.problem.noise;
  const mesh::Block& block = domain.blocks[b];
  NoiseNodes nodes;
  for (std::size_t e = 0; e < block.elements.size(); ++e) {
    for_each_surface_point(
        domain, block.elements[e], one_of(noise.boundaries),
        [&](int point, const Point& x, const Point& area) {
          if (domain.kind_of(b, e) == Kind::fluid) {
            throw InputError(domain.problem.origin +
                             ": noise.faces: noise acts on a solid, and these are partly of fluid");
          }
          const LocalId node = domain.nodes.solid[b].of_node[block.nodes_of(e)[point]];
          nodes[node] = {node, noise.direction(x),
                         nodes[node].weight + noise.strength(x) * mesh::length(area)};
        });
  }
  return nodes;
}

}  // namespace

template <class Real>
NoiseSurface<Real>::NoiseSurface(const Body<Real>& body, const TimeAxis& axis)
    : body_(body), axis_(axis), blocks_(body.blocks().size()) {
  const runtime::World& world = body.engine().world();
  std::vector<NoiseNodes> all;
  double response = 0;  // of a node in one step, to a frame of 1
  double bytes = 0;
  world.together([&] {
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      for (const auto& [node, own] : all.emplace_back(noise_nodes(body.domain(), b))) {
        response =
            std::max(response, axis.dt * axis.dt * own.weight / body.blocks()[b].solid.mass[node]);
        bytes += static_cast<double>(sizeof(Real) * axis.steps);
      }
    }
  });
  response = world.max(response);
  if (!std::isnormal(response))
    throw InputError(body.problem().origin +
                     ": noise: its strength is 0 everywhere on its faces, or out of range");
  if (const double needed = world.max(bytes), free = runtime::free_memory(body.engine());
      needed > free) {
    throw InputError(fmt::format(
        "{}: the record of the noise needs {} per rank, but there are {}; use more nodes, or fewer "
        "elements or steps",
        body.problem().origin, runtime::bytes_text(needed), runtime::bytes_text(free)));
  }
  scale_ = std::exp2(-std::round(std::log2(response)));
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    std::vector<codelets::NoiseNode<Real>> nodes;
    for (const auto& [node, own] : all[b])
      nodes.push_back({node, cast<Real>(own.direction), static_cast<Real>(scale_ * own.weight)});
    blocks_[b].nodes = Array<codelets::NoiseNode<Real>>(nodes);
    body.submit_zeros(b, blocks_[b].frames, axis.steps * nodes.size());
    body.submit_zeros(b, blocks_[b].products, nodes.size());
  }
}

template <class Real>
void NoiseSurface<Real>::take_part(Task& task, std::size_t b, std::int64_t step, NoiseRole role,
                                   View<const Real> displacement, View<Real> impulse) {
  Block& own = blocks_[b];
  const std::size_t count = own.nodes.size();
  if (count == 0) return;
  if (role == NoiseRole::replays) {
    return task.run(add_, {task.read(own.nodes),
                           task.read(own.frames).slice((axis_.steps - 1 - step) * count, count),
                           impulse.template as<Impulse<Real>>(), static_cast<Real>(axis_.dt)});
  }
  task.run(record_, {task.read(own.nodes), displacement.template as<const Vec3<Real>>(),
                     task.modify(own.frames).slice(step * count, count),
                     role == NoiseRole::correlates ? task.modify(own.products) : View<Real>{}});
}

template <class Real>
std::vector<double> NoiseSurface<Real>::products(std::size_t b, double weight) const {
  const std::vector<codelets::NoiseNode<Real>> nodes = blocks_[b].nodes.download();
  const std::vector<Real> sums = blocks_[b].products.download();
  std::vector<double> of_node(body_.blocks()[b].solid.nodes());
  for (std::size_t i = 0; i < nodes.size(); ++i) of_node[nodes[i].node] = weight * sums[i];
  return of_node;
}

template class NoiseSurface<float>;
template class NoiseSurface<double>;

}  // namespace starsem::waves
