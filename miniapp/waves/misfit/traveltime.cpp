// A delay's adjoint source grows as its trace shrinks, so a trace of noise would swamp the others.
// Each window is judged by its own station alone, which makes it the same on any number of ranks,
// and lets a distant station count as much as a near one.
#include <algorithm>
#include <map>

#include "miniapp/waves/misfit/misfit.hpp"
#include "miniapp/waves/misfit/time_shift.hpp"

namespace starsem::waves {
namespace {

using Series = std::vector<double>;

/// Of a station's motion. FP32 leaves about 2·10⁻⁶ on a component that should be still.
constexpr double noise_share = 3e-5;
/// And the mesh's errors, which run ahead of a wave, stay below this.
constexpr double precursor_share = 1e-2;
constexpr double least_coefficient = 0.5;

/// What a trace is judged against.
struct Station {
  double synthetic_size, observed_size;  ///< in the trace's unit
  double first_arrival;
};

/// The largest displacement or pressure around a receiver. Where it vanishes by symmetry, its
/// gradient still tells what the neighbouring nodes have: the strain, or ρ times the acceleration.
double motion_around(const Survey& survey, const Trace& trace, const Seismogram& seismogram) {
  const mesh::Location& location = survey.receivers[trace.receiver].location;
  const double spacing =
      2 * std::cbrt(survey.domain.element_at(location).metric(location.reference).jacobian) /
      survey.domain.region.degree;
  const Medium medium = survey.domain.medium_at(location);
  double largest = 0;
  for (const auto& sample : seismogram.samples()) {
    const double strain = std::sqrt(dot(sample.strain, sample.strain));
    largest = trace.component == pressure_component
                  ? std::max({largest, std::abs(sample.pressure), medium.kappa * strain,
                              spacing * medium.density * mesh::length(sample.acceleration)})
                  : std::max({largest, mesh::length(sample.displacement), spacing * strain});
  }
  return largest;
}

/// Correlations of noise have waves at every lag.
double first_arrival(const Survey& survey, const Trace& trace, double fastest_speed) {
  const Shot& problem = survey.shot;
  if (!problem.noise.boundaries.empty()) return -HUGE_VAL;
  const Point& x = problem.receivers[survey.receivers[trace.receiver].index].position;
  double time = HUGE_VAL;
  for (const Source& source : problem.sources) {
    // A formula is too faint to measure for a while after its onset.
    const double faint = source.wavelet.type == Wavelet::Type::file ? 0 : 0.4;
    const double rise = std::lerp(onset(source.wavelet), source.wavelet.delay, faint);
    time = std::min(time, rise + mesh::length(x - source.position) / fastest_speed);
  }
  return time;
}

/// The most by which values(t − lag) departs from its mean, under the weights.
double swing(const Series& values, const Series& weights, std::ptrdiff_t lag = 0) {
  const std::ptrdiff_t first = std::max<std::ptrdiff_t>(0, lag);
  const std::ptrdiff_t end = std::ssize(values) + std::min<std::ptrdiff_t>(0, lag);
  double sum = 0;
  double total = 0;
  for (std::ptrdiff_t n = first; n < end; ++n) {
    sum += weights[n] * values[n - lag];
    total += weights[n];
  }
  double largest = 0;
  for (std::ptrdiff_t n = first; n < end && total > 0; ++n)
    largest = std::max(largest, weights[n] * std::abs(values[n - lag] - sum / total));
  return largest;
}

/// Why a window has no delay, if it has none.
std::optional<Flaw> flaw_of(const Series& synthetic, const Series& observed, const Series& weights,
                            const TimeShift& shift, const Station& station, const TimeAxis& axis) {
  const double size = swing(synthetic, weights);
  std::int64_t last = axis.steps - 1;
  while (last > 0 && weights[last] == 0) --last;
  if (axis.at(axis.steps - 1) < station.first_arrival ||
      (axis.at(last) < station.first_arrival && size < precursor_share * station.synthetic_size))
    return Flaw::too_early;
  if (size <= noise_share * station.synthetic_size) return Flaw::still_synthetic;
  if (swing(observed, weights, std::lround(shift.samples)) <= noise_share * station.observed_size)
    return Flaw::still_observed;
  if (shift.is_at_edge) return Flaw::too_far_apart;
  if (shift.coefficient <= -least_coefficient) return Flaw::opposite;
  if (shift.coefficient < least_coefficient) return Flaw::unlike;
  return std::nullopt;
}

/// Adds −ΔT w r/(Δt Σ w r²), over the samples that both traces have. r is ṡ less its part along s,
/// which it has if the window cuts an arrival: a change of amplitude is no delay.
void add_adjoint_source(Series& source, const Series& synthetic, const Series& weights,
                        double shift, double dt) {
  const std::ptrdiff_t lag = std::lround(shift);
  const std::ptrdiff_t first = std::max<std::ptrdiff_t>(1, lag);
  const std::ptrdiff_t end = std::ssize(source) + std::min<std::ptrdiff_t>(-1, lag);
  const auto product = [&](const Series& a, const Series& b) {
    double sum = 0;
    for (std::ptrdiff_t n = first; n < end; ++n) sum += weights[n] * a[n] * b[n];
    return sum;
  };
  Series rate(source.size());
  for (std::ptrdiff_t n = first; n < end; ++n)
    rate[n] = (synthetic[n + 1] - synthetic[n - 1]) / (2 * dt);
  const double along = product(rate, synthetic) / product(synthetic, synthetic);
  for (std::ptrdiff_t n = first; n < end; ++n) rate[n] -= along * synthetic[n];
  const double factor = shift / product(rate, rate);
  for (std::ptrdiff_t n = first; n < end; ++n) source[n] -= factor * weights[n] * rate[n];
}

/// A station's observed displacements are held against each other, and its pressure against itself.
std::pair<std::size_t, bool> field_of(const Trace& trace) {
  return {trace.receiver, trace.component == pressure_component};
}

}  // namespace

Misfit traveltime_misfit(std::vector<Trace> observed, const Survey& survey, double fastest_speed) {
  std::map<std::pair<std::size_t, bool>, double> sizes;
  for (const Trace& trace : observed) {
    double& size = sizes[field_of(trace)];
    for (const double value : trace.values) size = std::max(size, std::abs(value));
  }
  return [observed = std::move(observed), sizes, &survey, fastest_speed](
             const std::vector<Seismogram>& seismograms, const TimeAxis& axis) {
    Measurement result{Series(seismograms.size()), {}};
    for (const Trace& trace : observed) {
      const Series synthetic = component_of(seismograms[trace.receiver], trace.component);
      const Station station{motion_around(survey, trace, seismograms[trace.receiver]),
                            sizes.at(field_of(trace)), first_arrival(survey, trace, fastest_speed)};
      const std::vector<Series> windows = weights_of(trace.windows, axis);
      Series source(synthetic.size());
      for (std::size_t w = 0; w < windows.size(); ++w) {
        const TimeShift shift = time_shift(synthetic, trace.values, windows[w]);
        if (const auto flaw = flaw_of(synthetic, trace.values, windows[w], shift, station, axis)) {
          result.omissions.push_back(
              {trace.receiver, trace.component,
               trace.windows.empty() ? std::nullopt : std::optional(trace.windows[w]), *flaw});
          continue;
        }
        result.misfits[trace.receiver] += std::pow(axis.dt * shift.samples, 2) / 2;
        add_adjoint_source(source, synthetic, windows[w], shift.samples, axis.dt);
      }
      result.adjoint_sources.push_back({trace.receiver, trace.component, std::move(source)});
    }
    return result;
  };
}

}  // namespace starsem::waves
