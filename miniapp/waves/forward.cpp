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
ForwardResult run_forward(const Solid<Real>& solid, const TimeAxis& axis, Wavefield<Real>& field,
                          const Restart& restart) {
  const Sources<Real> sources(solid, point_sources(solid.subdomain(), axis));
  Recorder<Real> recorder(solid, axis.steps);
  if (restart.from) {
    field.restore_from(*restart.from);
    recorder.resume(restart.from->seismograms, restart.first_step());
  }
  const Subdomain& subdomain = solid.subdomain();
  runtime::Pacer pacer(solid.engine(), axis.steps - restart.first_step(), subdomain.dealing.blocks,
                       subdomain.problem.mesh->element_count(),
                       [&] { return field.submit_health_check(); });
  for (std::int64_t n = restart.first_step(); n < axis.steps; ++n) {
    field.submit_step({.number = n, .sources = &sources, .recorder = &recorder});
    pacer.step_submitted();
    if (restart.save && n + 1 < axis.steps && (pacer.should_stop() || restart.is_due(n + 1))) {
      SavedState state{n + 1, recorder.seismograms(), n + 1};
      field.save_to(state);
      restart.checkpoint(solid.engine().world(), state, pacer.should_stop());
    }
  }
  runtime::LoopRecord loop = pacer.finish();
  return {std::move(recorder.seismograms()), std::move(loop)};
}

template ForwardResult run_forward(const Solid<float>&, const TimeAxis&, Wavefield<float>&,
                                   const Restart&);
template ForwardResult run_forward(const Solid<double>&, const TimeAxis&, Wavefield<double>&,
                                   const Restart&);

}  // namespace starsem::waves
