#include "miniapp/waves/survey/noise_surface.hpp"

#include <fmt/format.h>

#include "mesh/geometry/quadrature.hpp"
#include "miniapp/runtime/machine/free_memory.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using NoiseNodes = std::map<LocalId, codelets::NoiseNode<double>>;

NoiseNodes noise_nodes(const Domain& domain, const Noise& noise, std::size_t b) {
  for_each_noise_point(domain, noise, b, Matter::fluid, [&](const FacePoint&) {
    throw InputError(domain.region.origin +
                     ": noise.faces: noise acts on a solid, and these are partly of fluid");
  });
  NoiseNodes nodes;
  for_each_noise_point(domain, noise, b, Matter::solid, [&](const FacePoint& at) {
    nodes[at.node] = {at.node, noise.direction(at.position),
                      nodes[at.node].weight + noise.strength(at.position) * mesh::length(at.area)};
  });
  return nodes;
}

/// So many frames of a block's noise nodes. A checkpoint has a row for each face of each element.
Extent in_frames(const Domain& domain, const Noise& noise, std::size_t b, const NoiseNodes& nodes,
                 std::size_t frames) {
  const std::size_t points = domain.basis.size() * domain.basis.size();
  std::map<LocalId, std::int64_t> place;
  for (const auto& [node, own] : nodes) place.emplace(node, place.size());
  Extent extent = domain.list(b, frames * nodes.size());
  extent.prefix = "face_";
  extent.rows = 6 * domain.region.mesh->element_count();
  extent.depth = frames * points;
  extent.for_each = [=, &domain, &noise](const Extent::Visit& visit) {
    std::map<int, LocalId> face;  // by its points, as the mesh lists them
    const auto add = [&](const FacePoint& at) {
      const mesh::Element& element = domain.blocks[b].elements[at.element];
      face[element.turn.old_place(at.point, domain.basis.size())] = at.node;
      if (face.size() < points) return;
      std::vector<std::int64_t> items;
      for (const auto& [point, node] : std::exchange(face, {})) {
        for (std::size_t n = 0; n < frames; ++n) items.push_back(n * place.size() + place.at(node));
      }
      visit(6 * element.id + element.turn.old_face(at.face), items);
    };
    for_each_noise_point(domain, noise, b, Matter::solid, add);
  };
  return extent;
}

}  // namespace

void for_each_noise_point(const Domain& domain, const Noise& noise, std::size_t b, Matter matter,
                          const std::function<void(const FacePoint&)>& visit) {
  for_each_face_point(domain, b, matter, one_of(noise.boundaries), [&](const FacePoint& at) {
    if (!domain.group_of(b, at.element).is_in_pml()) visit(at);
  });
}

template <class Real>
NoiseSurface<Real>::NoiseSurface(const Experiment<Real>& experiment)
    : fields(experiment.body.domain.engine),
      domain_(experiment.body.domain),
      steps_(experiment.axis.steps) {
  const runtime::World& world = domain_.engine.world();
  const Noise& noise = experiment.survey.shot.noise;
  const double dt = experiment.axis.dt;
  std::vector<NoiseNodes> all;
  double response = 0;  // of a node in one step, to a frame of 1
  world.together([&] {
    for (std::size_t b = 0; b < domain_.blocks.size(); ++b) {
      for (const auto& [node, own] : all.emplace_back(noise_nodes(domain_, noise, b)))
        response = std::max(response, dt * dt * own.weight / experiment.body.mass.solid[b][node]);
    }
  });
  response = world.max(response);
  if (!std::isnormal(response))
    throw InputError(domain_.region.origin +
                     ": noise: its strength is 0 everywhere on its faces, or out of range");
  scale_ = std::exp2(-std::round(std::log2(response)));
  for (std::size_t b = 0; b < all.size(); ++b) {
    std::vector<codelets::NoiseNode<Real>> nodes;
    for (const auto& [node, own] : all[b])
      nodes.push_back({node, cast<Real>(own.direction), static_cast<Real>(scale_ * own.weight)});
    const auto declare = [&](const char* name, std::size_t frames) -> Field<Real>& {
      return fields.declare<Real>(name, Role::state, in_frames(domain_, noise, b, all[b], frames));
    };
    blocks_.push_back({fields.declare("noise_nodes", domain_.engine.place_of(b), nodes),
                       declare("frames", steps_), declare("products", 1)});
  }
  if (const double needed = world.max(static_cast<double>(fields.bytes(Role::state))),
      free = runtime::free_memory(domain_.engine);
      needed > free) {
    throw InputError(fmt::format(
        "{}: the record of the noise needs {} per rank, but there are {}; use more nodes, or fewer "
        "elements or steps",
        domain_.region.origin, runtime::bytes_text(needed), runtime::bytes_text(free)));
  }
  fields.reset();
}

template <class Real>
void NoiseSurface<Real>::add_term(Wavefield<Real>& field, NoiseRole role) const {
  const auto record = domain_.codelet<codelets::RecordNoise<Real>>();
  const auto replay = domain_.codelet<codelets::AddNoise<Real>>();
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const std::size_t count = blocks_[b].nodes.size();
    if (count == 0) continue;
    const auto act = [=, own = blocks_[b], &solid = field.solids[b], last = steps_ - 1,
                      dt = field.dt](Task& task, const Step& step) {
      if (role == NoiseRole::replays) {
        return task.run(replay, {task.read(own.nodes),
                                 task.read(own.frames).slice((last - step.number) * count, count),
                                 task.modify(solid.impulse), dt});
      }
      task.run(record, {task.read(own.nodes), task.read(solid.value),
                        task.modify(own.frames).slice(step.number * count, count),
                        role == NoiseRole::correlates ? task.modify(own.products) : View<Real>{}});
    };
    std::vector<LocalId> nodes(count);
    std::ranges::transform(blocks_[b].nodes.on_host(), nodes.begin(),
                           &codelets::NoiseNode<Real>::node);
    field.add_at(nodes, stage::load, Matter::solid, b, act);
  }
}

template <class Real>
std::vector<double> NoiseSurface<Real>::products(std::size_t b, double weight) const {
  const std::vector<Real> sums = blocks_[b].products.download();
  std::vector<double> of_node(domain_.nodes.solid[b].node_count);
  for (std::size_t i = 0; i < sums.size(); ++i)
    of_node[blocks_[b].nodes.on_host()[i].node] = weight * sums[i];
  return of_node;
}

template class NoiseSurface<float>;
template class NoiseSurface<double>;

}  // namespace starsem::waves
