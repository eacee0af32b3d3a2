#include "miniapp/waves/survey/forward.hpp"

#include <algorithm>

#include "miniapp/waves/stepping/camera.hpp"

namespace starsem::waves {

Seismogram share_seismogram(const Domain& domain, const ForwardResult& result, std::size_t receiver,
                            std::int64_t steps) {
  const auto site = std::ranges::find(domain.receivers, receiver, &Site::index);
  Seismogram samples = site == domain.receivers.end()
                           ? Seismogram(steps)
                           : result.seismograms[site - domain.receivers.begin()];
  const View<double> values = view_of(samples).as<double>();
  std::ranges::copy(domain.engine.world().sum(std::vector(values.begin(), values.end())),
                    values.begin());
  return samples;
}

template <class Real>
ForwardResult run_forward(const Body<Real>& body, const TimeAxis& axis, Wavefield<Real>& field,
                          const Drive<Real>& drive, Restart restart, const Movie& movie) {
  Recorder<Real> recorder(body, axis, drive.scale);
  Camera<Real> camera(body, movie, axis.dt);
  const std::int64_t first = restart.first_step();
  if (restart.from) {
    field.exchange_with(Archive<Real>::restoring(body, *restart.from));
    recorder.resume(restart.from->seismograms, first);
    restart.from.reset();
  }
  runtime::Pacer pacer =
      pacer_for(body.domain(), axis.steps - first, [&] { return field.submit_health_check(); });
  pacer.keep_to(restart.limit);
  for (std::int64_t n = first; n < axis.steps; ++n) {
    field.submit_step({.number = n,
                       .sources = drive.sources,
                       .recorder = &recorder,
                       .snapshot = camera.snapshot_for(n),
                       .noise = drive.noise});
    camera.step_submitted(n, field);
    pacer.step_submitted();
    const runtime::Pause pause = pacer.take_pause();
    if (restart.save && n + 1 < axis.steps &&
        (pause != runtime::Pause::none || restart.is_due(n + 1))) {
      camera.flush();
      SavedState state{n + 1, recorder.seismograms(), n + 1};
      field.exchange_with(Archive<Real>::saving(body, state));
      restart.checkpoint(body.engine().world(), state, pause == runtime::Pause::stop);
    }
  }
  runtime::LoopRecord loop = pacer.finish();
  camera.flush();
  return {std::move(recorder.seismograms()), std::move(loop), first};
}

template ForwardResult run_forward(const Body<float>&, const TimeAxis&, Wavefield<float>&,
                                   const Drive<float>&, Restart, const Movie&);
template ForwardResult run_forward(const Body<double>&, const TimeAxis&, Wavefield<double>&,
                                   const Drive<double>&, Restart, const Movie&);

}  // namespace starsem::waves
