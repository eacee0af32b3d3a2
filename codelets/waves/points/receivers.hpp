// Receivers are too small to be tasks. They sample step n within the update's.
#pragma once

#include "codelets/cpu/list_sums.hpp"
#include "codelets/waves/points/node_motion.hpp"
#include "codelets/waves/points/sample.hpp"

namespace starsem::codelets {

/// A node that contributes to one receiver.
template <class Real>
struct Tap {
  LocalId node;
  Real value;  ///< φ, its basis function at the receiver
};

template <class Real, class Update>
struct Record {
  static constexpr const char* name = updates_solid<Real, Update> ? "record_solid" : "record_fluid";

  View<const LocalId> first_taps;  ///< of each receiver, and then the end
  View<const Tap<Real>> taps;
  /// These two have an item for each tap, or none if no channel needs it.
  View<const Vec3<Real>> gradients;  ///< ∇φ, and in a fluid ∇φ/ρ
  View<ValueOf<Real, Update>> last;
  Update update;
  PastMomenta<ValueOf<Real, Update>> past;
  Channels channels;
  View<Real> samples;  ///< those channels, receiver after receiver
};

template <class Real>
STARSEM_INLINE Sample<Real> share_of(const Motion<Vec3<Real>>& u, Real value,
                                     const Vec3<Real>& gradient) {
  return {value * u.value, value * u.rate, value * u.acceleration, outer(gradient, u.value), 0};
}

template <class Real>
STARSEM_INLINE Sample<Real> share_of(const Motion<Real>& chi, Real value,
                                     const Vec3<Real>& gradient) {
  return {chi.value * gradient,
          chi.rate * gradient,
          chi.acceleration * gradient,
          {},
          -value * chi.acceleration};
}

template <class Target, class Real, class Update>
void reference(const Record<Real, Update>& op, const Launch& launch) {
  const auto share = [op] STARSEM_HOST_DEVICE(LocalId i) -> Sample<Real> {
    const Tap<Real> tap = op.taps[i];
    const Motion<ValueOf<Real, Update>> motion =
        op.last.empty() ? Motion<ValueOf<Real, Update>>{value_at(op.update, tap.node), {}, {}}
                        : motion_at(op.update, op.past, tap.node, op.last[i]);
    return share_of(motion, tap.value, op.gradients.empty() ? Vec3<Real>{} : op.gradients[i]);
  };
  const Channels wanted = op.channels;
  const View<Real> samples = op.samples;
  const std::size_t width = count_channels(wanted);
  const auto store = [wanted, samples, width] STARSEM_HOST_DEVICE(std::size_t receiver, int channel,
                                                                  Real sum) {
    if (has_channel(wanted, channel))
      samples[receiver * width + count_channels(wanted, channel)] = sum;
  };
  sum_lists<Sample<Real>, Real>(Target{}, launch, op.first_taps, share, store);
}

}  // namespace starsem::codelets
