#include "codelets/common/cpu.hpp"

#include "codelets/builtin.hpp"
#include "codelets/common/simd.hpp"
#include "codelets/update_solid/formula.hpp"

namespace starsem::codelets {
namespace {

/// Member by member, because a loop that copies whole structs is not vectorised.
void assign(Vec3<float>& to, const Vec3<float>& from) {
  to.x = from.x;
  to.y = from.y;
  to.z = from.z;
}

/// Saves, or else moves, `count` tracked nodes from the `first`, all of which are damped or none.
template <bool Damped, bool Saves>
void sweep_alike(const UpdateSolid<float>& op, std::size_t first, std::size_t count) {
  const View<Vec3<float>> displacement = op.displacement.slice(first_tracked(op) + first, count);
  const View<Impulse<float>> impulse = op.impulse.slice(first_tracked(op) + first, count);
  for_each_simd(count, [=](std::size_t i) {
    const Vec3<float> velocity = 1.0F * op.velocity[first + i];
    const Vec3<float> change = impulse[i].inverse_mass * impulse[i].sum;
    const NodeMotion<float> motion{1.0F * displacement[i], velocity,
                                   Damped ? damped(change, velocity, op.damping[i]) : change, 0};
    if constexpr (Saves) {
      assign(op.saved_displacement[first + i], motion.displacement);
      assign(op.saved_acceleration[first + i], motion.acceleration(op.dt));
    } else {
      assign(displacement[i], motion.new_displacement(op.dt));
      assign(op.velocity[first + i], motion.new_velocity());
      assign(impulse[i].sum, {});
    }
  });
}

template <bool Saves>
void sweep_tracked(const UpdateSolid<float>& op) {
  const std::size_t undamped = op.velocity.size - op.damping.size;
  sweep_alike<true, Saves>(op, undamped, op.damping.size);
  sweep_alike<false, Saves>(op, 0, undamped);
}

/// One node per lane, in a loop for each kind of node. It sweeps backwards, so that it starts on
/// what assembly and the force left in the cache. It moves 40 B per node, or 80 B if tracked.
void tuned(const UpdateSolid<float>& op, const Launch& /*launch*/) {
  constexpr std::size_t chunk = 16384;
  // Saving has its own pass: a loop that did both would round differently from one that only moves.
  if (!op.saved_displacement.empty()) sweep_tracked<true>(op);
  sweep_tracked<false>(op);
  for (std::size_t end = first_tracked(op); end > 0;) {
    const std::size_t first = (end - 1) / chunk * chunk;
    for_each_simd(end - first, [op, first](std::size_t i) {
      assign(op.displacement[first + i],
             op.displacement[first + i] + drift(op.impulse[first + i], op.dt));
    });
    end = first;
  }
}

const Registration registration([](Registry& registry) {
  add_reference<UpdateSolidReference, Cpu>(registry);
  registry.add({.name = "tuned"}, tuned);
});

}  // namespace
}  // namespace starsem::codelets
