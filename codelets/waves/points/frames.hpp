// A frame of a movie: the motion of some nodes, side by side.
#pragma once

#include "codelets/waves/points/node_motion.hpp"

namespace starsem::codelets {

template <class Real, class Update>
struct Film {
  static constexpr const char* name = updates_solid<Real, Update> ? "film_solid" : "film_fluid";

  View<const LocalId> nodes;         ///< empty for all
  View<ValueOf<Real, Update>> last;  ///< for each of them; empty for a frame of values alone
  Update update;
  PastMomenta<ValueOf<Real, Update>> past;
  View<ValueOf<Real, Update>> frame;  ///< the values, and then any rates and accelerations
};

template <class Target, class Real, class Update>
void reference(const Film<Real, Update>& op, const Launch& launch) {
  const std::size_t count = op.last.empty() ? op.frame.size : op.last.size;
  Target::for_each(launch, count, [op, count] STARSEM_HOST_DEVICE(std::size_t i) {
    const std::size_t node = op.nodes.empty() ? i : static_cast<std::size_t>(op.nodes[i]);
    op.frame[i] = value_at(op.update, node);
    if (op.last.empty()) return;
    const auto motion = motion_at(op.update, op.past, node, op.last[i]);
    op.frame[count + i] = motion.rate;
    op.frame[2 * count + i] = motion.acceleration;
  });
}

}  // namespace starsem::codelets
