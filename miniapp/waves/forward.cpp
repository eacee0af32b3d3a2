#include "miniapp/waves/forward.hpp"

#include <algorithm>

namespace starsem::waves {

Seismogram share_seismogram(const Subdomain& subdomain, const ForwardResult& result,
                            std::size_t receiver, std::int64_t steps) {
  const auto site = std::ranges::find(subdomain.receivers, receiver, &Site::index);
  Seismogram samples = site == subdomain.receivers.end()
                           ? Seismogram(steps)
                           : result.seismograms[site - subdomain.receivers.begin()];
  const View<double> values = view_of(samples).as<double>();
  std::ranges::copy(subdomain.engine.world().sum(std::vector(values.begin(), values.end())),
                    values.begin());
  return samples;
}

template <class Real>
ForwardResult run_forward(const Solid<Real>& solid, const TimeAxis& axis, Wavefield<Real>& field) {
  const Sources<Real> sources(solid, point_sources(solid.subdomain(), axis));
  Recorder<Real> recorder(solid, axis.steps);
  runtime::Pacer pacer(solid.engine(), axis.steps, solid.subdomain().dealing.blocks,
                       [&] { return field.submit_health_check(); });
  for (std::int64_t n = 0; n < axis.steps; ++n) {
    field.submit_step({.number = n, .sources = &sources, .recorder = &recorder});
    pacer.step_submitted();
  }
  runtime::LoopRecord loop = pacer.finish();
  return {recorder.take_seismograms(), std::move(loop)};
}

template ForwardResult run_forward(const Solid<float>&, const TimeAxis&, Wavefield<float>&);
template ForwardResult run_forward(const Solid<double>&, const TimeAxis&, Wavefield<double>&);

}  // namespace starsem::waves
