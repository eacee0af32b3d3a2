#include "miniapp/waves/run/objective.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

bool is_loud(const std::vector<double>& values) {
  return std::ranges::any_of(values, [](double value) { return value != 0; });
}

}  // namespace

Objective Objectives::observed(Measure measure, std::span<const Recording> recordings,
                               const Processing& processing, const std::string& source) const {
  auto [traces, warnings] = observe(recordings, survey, axis, processing, source);
  for (const std::string& warning : warnings) warn(warning);
  const runtime::World& world = survey.domain.engine.world();
  const bool is_real = std::ranges::any_of(
      recordings, [](const Recording& own) { return own.date || is_loud(own.samples); });
  const bool is_silence = world.max(is_real ? 1 : 0) == 0;
  Objective objective{{}, {}, channels_for(measure, traces)};
  for (Observation& trace : traces) {
    trace.is_dead &= !is_silence;
    objective.data.push_back({trace.receiver, trace.component, trace.values});
  }
  // A checkpoint has the same channels whichever rank holds a receiver.
  objective.channels = static_cast<Channels>(world.max(objective.channels));
  objective.misfit = [own = *this, measure,
                      misfit = misfit_of(measure, std::move(traces), survey, fastest_speed)](
                         const std::vector<Seismogram>& seismograms, const TimeAxis& times) {
    Measurement measurement = misfit(seismograms, times);
    if (const std::string text = omissions_text(measure, own.survey, measurement); !text.empty())
      own.warn(text);
    if (total_misfit(own.survey, measurement) == 0)
      own.warn("the traces fit exactly, so the adjoint sources are all zero.");
    return measurement;
  };
  return objective;
}

Objective Objectives::silence(const Processing& processing) const {
  std::vector<Recording> zeros;
  for (std::size_t index = 0; index < survey.shot.receivers.size(); ++index) {
    const bool is_own = std::ranges::count(survey.receivers, index, &Site::index) > 0;
    for (const char* channel : {"X", "Y", "Z"}) {
      zeros.push_back({survey.shot.receivers[index].name, channel, axis.dt,
                       std::vector<double>(is_own ? axis.steps : 0), axis.start, std::nullopt,
                       Quantity::displacement});
    }
  }
  return observed(Measure::waveform, zeros,
                  {.band = processing.band, .windows = processing.windows},
                  survey.domain.region.origin);
}

Objective Objectives::adjoint_sources(const std::vector<io::SourceFile>& files,
                                      const std::vector<WindowRule>& windows,
                                      bool are_specfems) const {
  const runtime::World& world = survey.domain.engine.world();
  std::vector<Trace> traces;
  world.together(
      [&] { traces = io::read_adjoint_sources(files, windows, survey, axis, are_specfems); });
  if (world.max(std::ranges::any_of(traces, is_loud, &Trace::values) ? 1 : 0) == 0)
    warn("the adjoint sources are all zero, and so the kernels will be.");
  Channels needed = 0;
  for (const io::SourceFile& file : files) {
    needed |= file.component == pressure_component ? codelets::channels::pressure
                                                   : codelets::channels::displacement;
  }
  if (world.max(static_cast<double>(
          std::ranges::count(traces, pressure_component, &Trace::component))) > 0)
    needed |= codelets::channels::pressure;
  return {linear_misfit(traces), traces, needed};
}

Objective Objectives::without_aliasing(Objective objective, std::int64_t stride,
                                       double stability_limit) const {
  if (stride == 1) return objective;
  objective.misfit = [=, &own = survey, misfit = std::move(objective.misfit)](
                         const std::vector<Seismogram>& seismograms, const TimeAxis& times) {
    Measurement measurement = misfit(seismograms, times);
    const std::int64_t largest =
        largest_stride(own, times, measurement.adjoint_sources, stability_limit, stride);
    if (largest == stride) return measurement;
    throw InputError(fmt::format(
        "--kernel-every {}: the kernels would alias; use {} or less. Smoother sources and adjoint "
        "sources allow more: filter the data, and taper their ends with a [[window]]",
        stride, largest));
  };
  return objective;
}

Objective labelled_objective(const std::string& label, const std::function<Objective()>& make) {
  Objective objective = labelled(label, make);
  objective.misfit = [label, misfit = std::move(objective.misfit)](
                         const std::vector<Seismogram>& own, const TimeAxis& times) {
    return labelled(label, [&] { return misfit(own, times); });
  };
  return objective;
}

}  // namespace starsem::waves
