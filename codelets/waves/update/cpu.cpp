#include <algorithm>

#include "codelets/cpu/plain_nodes.hpp"
#include "codelets/cpu/simd.hpp"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/update/fluid.hpp"
#include "codelets/waves/update/solid.hpp"

namespace starsem::codelets::updates {
namespace {

enum class Term : std::uint8_t { none, damping, coriolis };

/// Saves, or else moves, the tracked nodes from the `first` to the `end`, which have the same term.
template <Term Extra, bool Saves, class Real>
void sweep_alike(const UpdateSolid<Real>& op, std::size_t first, std::size_t end) {
  const std::size_t count = end - first;
  const View<Vec3<Real>> displacement = op.displacement.slice(first_tracked(op) + first, count);
  const View<Impulse<Real>> impulse = op.impulse.slice(first_tracked(op) + first, count);
  const auto damping = op.damping.last(Extra == Term::damping ? op.velocity.size - first : 0);
  for_each_simd(count, [=](std::size_t i) {
    const Vec3<Real> velocity = Real{1} * op.velocity[first + i];
    const Vec3<Real> change = impulse[i].inverse_mass * impulse[i].sum;
    const NodeMotion<Real> motion{Real{1} * displacement[i], velocity,
                                  Extra == Term::damping    ? damped(change, velocity, damping[i])
                                  : Extra == Term::coriolis ? deflected(change, velocity, op.spin)
                                                            : change,
                                  0};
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

/// Most shared nodes have a damping of zero, which need not be read. The notes are the places in
/// `damping` at which stretches with some begin and end.
template <class Real>
Prepared find_damped_stretches(const UpdateSolid<Real>& op) {
  constexpr std::size_t grain = 16;
  Prepared prepared;
  for (std::size_t first = 0; first < op.damping.size; first += grain) {
    const auto some = op.damping.slice(first, std::min(grain, op.damping.size - first));
    const bool is_damped =
        std::ranges::any_of(some, [](const Sym3<Real>& factor) { return dot(factor, factor) > 0; });
    if (is_damped != (prepared.notes.size() % 2 == 1))
      prepared.notes.push_back(static_cast<std::int64_t>(first));
  }
  prepared.notes.push_back(static_cast<std::int64_t>(op.damping.size));
  return prepared;
}

template <bool Saves, class Real>
void sweep_tracked(const UpdateSolid<Real>& op, View<const std::int64_t> stretches) {
  if (op.spin != 0) return sweep_alike<Term::coriolis, Saves>(op, 0, op.velocity.size);
  const std::size_t undamped = op.velocity.size - op.damping.size;
  for (std::size_t s = stretches.size; s-- > 0;) {
    (s % 2 == 0 ? sweep_alike<Term::none, Saves, Real>
                : sweep_alike<Term::damping, Saves, Real>)(op,
                                                           s == 0 ? 0 : undamped + stretches[s - 1],
                                                           undamped + stretches[s]);
  }
}

/// One node per lane, in a loop for each kind of node. It sweeps backwards, so that it starts on
/// what assembly and the force left in the cache. In FP32 it moves 40 B per node, or 80 B if
/// tracked.
template <class Real>
void solid(const UpdateSolid<Real>& op, const Launch& launch) {
  constexpr std::size_t chunk = 16384;
  // Saving has its own pass: a loop that did both would round differently from one that only moves.
  if (!op.saved_displacement.empty()) sweep_tracked<true>(op, launch.notes);
  sweep_tracked<false>(op, launch.notes);
  for (std::size_t end = first_tracked(op); end > 0;) {
    const std::size_t first = (end - 1) / chunk * chunk;
    for_each_simd(end - first, [op, first](std::size_t i) {
      assign(op.displacement[first + i],
             op.displacement[first + i] + drift(op.impulse[first + i], op.dt));
    });
    end = first;
  }
}

/// One node per lane, in a loop for each kind of node. In FP32 it moves 16 B per node, or 28 B if
/// tracked.
template <class Real>
void fluid(const UpdateFluid<Real>& op, const Launch& /*launch*/) {
  for_each_simd(first_tracked(op), [op](std::size_t node) {
    op.potential[node] += drift(op.impulse[node], op.inverse_mass[node], op.dt);
  });
  for_each_simd(op.rate.size, [op](std::size_t i) { update_node(op, first_tracked(op) + i); });
}

template <class Real, class Value>
void plain(const UpdatePlain<Real, Value>& op, const Launch& /*launch*/) {
  update_in_lanes(op);
}

template <class Real>
void add_variants(Registry& registry) {
  registry.add({.name = "tuned"}, solid<Real>, find_damped_stretches<Real>);
  registry.add({.name = "tuned"}, fluid<Real>);
  registry.add({.name = "tuned"}, plain<Real, Vec3<Real>>);
  registry.add({.name = "tuned"}, plain<Real, Real>);
}

const Registration in_fp32(add_variants<float>);
const Registration in_fp64(add_variants<double>);

}  // namespace
}  // namespace starsem::codelets::updates
