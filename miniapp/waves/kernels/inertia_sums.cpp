// The sums at a solid's nodes, which are added step by step or in batches.
#include "miniapp/waves/kernels/kernel_sums.hpp"

namespace starsem::waves {

template <class Real>
void KernelSums<Real>::add_inertia() {
  const auto inertia = domain_.codelet<KernelInertia<Real>>(!takes_batches());
  for (const auto& own : forward_.solids) {
    if (own.value.empty()) continue;
    const Extent nodes = domain_.at_nodes(Matter::solid, own.block);
    auto& sums = declare<InertiaProducts<Real>>("inertia_sums", nodes);
    tallies_.push_back({own.block, sums,
                        carried.declare<Vec3<Real>>("last_velocity", Role::state, nodes),
                        carried.declare<Vec3<Real>>("last_change", Role::state, nodes)});
    if (takes_batches()) continue;
    const auto add_step = [&, inertia, &other = adjoint_.solids[own.block]](Task& task,
                                                                            const Meeting& at) {
      task.run(inertia, {.displacement = task.read(at.forward[own.saved_value]),
                         .acceleration = task.read(at.forward[own.saved_acceleration]),
                         .adjoint_acceleration = task.read(at.adjoint[other.saved_acceleration]),
                         .sums = task.modify(sums)});
    };
    add(own.block, "kernel_inertia", add_step, Moment::after_update);
  }
}

template <class Real>
void KernelSums<Real>::submit_batch(const std::vector<Meeting>& meetings, const FieldSet* later) {
  for (const Tally& tally : tallies_) {
    const auto& own = forward_.solids[tally.block];
    Arrays displacement{later != nullptr ? &(*later)[own.saved_value] : &own.value};
    Arrays velocity;
    for (const Meeting& at : meetings) {
      displacement.push_back(&at.forward[own.saved_value]);
      velocity.push_back(&at.adjoint[adjoint_.solids[tally.block].saved_velocity]);
    }
    submit_batch(tally, std::move(displacement), std::move(velocity));
  }
}

template <class Real>
void KernelSums<Real>::submit_batch(const Tally& tally, Arrays displacement, Arrays velocity) {
  const auto run = [&tally, batch = batch_, dt = forward_.dt, u = std::move(displacement),
                    v = std::move(velocity)](Task& task) {
    Batch op{static_cast<int>(v.size()),
             {},
             {},
             task.modify(tally.last_velocity),
             task.modify(tally.last_change),
             task.modify(tally.sums),
             dt};
    const auto read = [&](const Field<Vec3<Real>>* array) { return task.read(*array).data; };
    std::ranges::transform(u, op.displacement, read);
    std::ranges::transform(v, op.adjoint_velocity, read);
    task.run(batch, op);
  };
  domain_.engine.graph().submit("kernel_inertia", domain_.engine.place_of(tally.block), run);
}

/// A step in which a† = 0 makes sums by parts whole.
template <class Real>
void KernelSums<Real>::settle_parts(const Meeting& next) {
  batch_ = domain_.codelet<Batch>();
  for (const Tally& tally : tallies_) {
    const auto& own = forward_.solids[tally.block];
    submit_batch(tally, {&own.value, &next.forward[own.saved_value]}, {&tally.last_velocity});
  }
  is_by_parts_ = false;
}

/// A run may resume with other variants, and so add its sums the other way.
template <class Real>
void KernelSums<Real>::exchange_with(runtime::Archive& archive, std::int64_t steps_done) {
  fields.exchange_with(archive);
  std::int64_t is_by_parts = archive.is_saving() && is_by_parts_ ? 1 : 0;
  archive.exchange("sums_by_parts", is_by_parts);
  if (is_by_parts != 0) {
    if (!std::exchange(is_by_parts_, true)) carried.reset();
    carried.exchange_with(archive);
  } else if (is_by_parts_) {
    for (const Tally& tally : tallies_)
      tally.last_velocity.upload(adjoint_.solids[tally.block].download_velocity(steps_done));
  }
}

#define STARSEM_INERTIA_SUMS_OF(Real)                                                         \
  template void KernelSums<Real>::add_inertia();                                              \
  template void KernelSums<Real>::submit_batch(const std::vector<Meeting>&, const FieldSet*); \
  template void KernelSums<Real>::settle_parts(const Meeting&);                               \
  template void KernelSums<Real>::exchange_with(runtime::Archive&, std::int64_t)

STARSEM_INERTIA_SUMS_OF(float);
STARSEM_INERTIA_SUMS_OF(double);

}  // namespace starsem::waves
