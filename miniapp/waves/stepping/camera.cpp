#include "miniapp/waves/stepping/camera.hpp"

#include "codelets/waves/points/frames.hpp"

namespace starsem::waves {

template <class Real>
Camera<Real>::Camera(Wavefield<Real>& field, Movie movie)
    : field_(field), movie_(std::move(movie)) {
  field.for_each_unknown([&](const auto& own) {
    if (nodes_in(own.block, own.matter) > 0) add_term(field, own);
  });
  fields_.reset();
}

template <class Real>
std::size_t Camera<Real>::nodes_in(std::size_t block, Matter matter) const {
  return movie_.nodes.empty() ? domain_.nodes[matter][block].node_count
                              : movie_.nodes[block][matter].size();
}

template <class Real>
int Camera<Real>::orders_in(Matter matter) const {
  constexpr auto rates = codelets::channels::velocity | codelets::channels::acceleration;
  return matter == Matter::fluid || (movie_.channels & rates) != 0 ? 3 : 1;
}

/// With two, the steps need not wait for a frame to leave. Large ones take far longer to write than
/// that, so their memory is spared.
template <class Real>
std::size_t Camera<Real>::frames_under_way() const {
  constexpr double large = 128 << 20;
  std::size_t reals = 0;
  field_.for_each_unknown([&](const auto& own) {
    reals += nodes_in(own.block, own.matter) * orders_in(own.matter) * own.layout.components;
  });
  return domain_.engine.world().max(static_cast<double>(reals * sizeof(Real))) > large ? 1 : 2;
}

template <class Real>
template <class Own>
void Camera<Real>::add_term(Wavefield<Real>& field, const Own& own) {
  using Value = typename Own::Value;
  Part& part = parts_.emplace_back(Part{own.block, Own::matter, orders_in(Own::matter)});
  const Extent each = domain_.list(own.block, nodes_in(own.block, Own::matter));
  const auto& nodes = fields_.declare(
      "nodes", each.place,
      movie_.nodes.empty() ? std::vector<LocalId>{} : movie_.nodes[own.block][Own::matter]);
  auto& last =
      fields_.declare<Value>("last_velocity", Role::scratch, each.only_if(part.orders > 1));
  std::vector<Field<Value>*> frames(depth_);
  for (Field<Value>*& frame : frames) {
    frame = &fields_.declare<Value>("frame", Role::scratch,
                                    domain_.list(own.block, part.orders * each.size));
    part.frames.push_back(frame);
  }
  const auto film = domain_.codelet<codelets::Film<Real, typename Own::Update>>();
  part.gather = [&, film, frames, every = movie_.every](Task& task, const Step& step) {
    if (step.number % every != 0) return;
    task.run(film, {task.read(nodes), task.modify(last), own.update(task), own.past(task, step),
                    task.write(*frames[step.number / every % frames.size()])});
  };
  field.add_at({}, stage::observe, Own::matter, own.block, part.gather);
}

/// A frame of the field as it stands gives the nodes their velocities. The step overwrites it.
template <class Real>
bool Camera<Real>::before_step(std::int64_t step) {
  if (step % movie_.every != 0) return false;
  for (const Part& part : parts_) {
    if (part.orders == 1) continue;
    domain_.engine.graph().submit(
        "copy", domain_.engine.place_of(part.block),
        [&part, step](Task& task) { part.gather(task, {.number = step, .has_forces = false}); });
  }
  return true;
}

/// A rank with none of the nodes has frames too, since all write them.
template <class Real>
void Camera<Real>::step_submitted(std::int64_t step) {
  if (step % movie_.every != 0) return;
  runtime::Graph::flush();
  Shipment& shipment = arriving_.emplace_back(Shipment{step});
  for (const Part& part : parts_)
    shipment.parts.push_back(
        part.frames[step / movie_.every % depth_]->template download_as<Real>());
  for (const Group& group : domain_.groups) {
    if (field_.spin == 0 || group.matter() != Matter::fluid ||
        nodes_in(group.block, Matter::fluid) == 0)
      continue;
    shipment.coriolis[group.index] =
        field_.fields.template find<Pair<Real>>("coriolis", group.index)
            .template download_as<Real>();
  }
  if (arriving_.size() > depth_) hand_over_oldest();
}

template <class Real>
void Camera<Real>::hand_over_oldest() {
  Shipment shipment = std::move(arriving_.front());
  arriving_.pop_front();
  Frame frame{shipment.step,
              movie_.channels,
              {domain_.blocks.size(), PerMatter<Frame::Motion>{}},
              std::vector<std::vector<double>>(domain_.groups.size()),
              field_.options.dt};
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    const Part& part = parts_[p];
    const std::vector<Real> reals = shipment.parts[p].get();
    const std::size_t size = reals.size() / part.orders;
    for (int order = 0; order < part.orders; ++order) {
      frame.blocks[part.block][part.matter][order] = mesh::generated(
          size, [&](std::size_t i) -> double { return reals[order * size + i]; }, mesh::light_work);
    }
  }
  for (auto& [group, reals] : shipment.coriolis)
    std::ranges::copy(reals.get(), std::back_inserter(frame.coriolis[group]));
  movie_.take(frame);
}

template <class Real>
void Camera<Real>::flush() {
  while (!arriving_.empty()) hand_over_oldest();
}

template <class Real>
void Camera<Real>::secure() {
  flush();
  if (movie_.secure) movie_.secure();
}

template class Camera<float>;
template class Camera<double>;

}  // namespace starsem::waves
