#include "miniapp/waves/misfit/stillness.hpp"

#include <algorithm>

namespace starsem::waves {
namespace {

using Series = std::vector<double>;

/// Of a station's motion. FP32 leaves about 2·10⁻⁶ on a component that should be still.
constexpr double noise_share = 3e-5;
/// And the mesh's errors, which run ahead of a wave, stay below this.
constexpr double precursor_share = 1e-2;

/// How many times the displacement a velocity or an acceleration is.
double rate_of(Quantity quantity, const Seismogram& seismogram) {
  if (quantity != Quantity::velocity && quantity != Quantity::acceleration) return 1;
  double displacement = 0;
  double rate = 0;
  for (const auto& sample : seismogram.samples()) {
    displacement = std::max(displacement, mesh::length(sample.displacement));
    rate = std::max(
        rate, mesh::length(quantity == Quantity::velocity ? sample.velocity : sample.acceleration));
  }
  return displacement > 0 ? rate / displacement : 1;
}

/// The largest displacement or pressure around a receiver. Where it vanishes by symmetry, its
/// gradient still tells what the neighbouring nodes have: the strain, or ρ times the acceleration.
double motion_around(const Survey& survey, const Observation& trace, const Seismogram& seismogram) {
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
  return largest * rate_of(trace.quantity, seismogram);
}

/// Correlations of noise have waves at every lag, and a plane wave comes from no point.
double first_arrival_at(const Survey& survey, const Observation& trace, double fastest_speed) {
  const Shot& problem = survey.shot;
  if (!problem.noise.boundaries.empty() || problem.plane_wave) return -HUGE_VAL;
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

}  // namespace

Stillness::Stillness(const Observation& trace, std::span<const Observation> all,
                     const Survey& survey, const Seismogram& seismogram, double fastest_speed)
    : synthetic_size(motion_around(survey, trace, seismogram)),
      first_arrival(first_arrival_at(survey, trace, fastest_speed)) {
  for (const Observation& other : all) {
    if (other.receiver != trace.receiver || other.quantity != trace.quantity) continue;
    for (const double value : other.values)
      observed_size = std::max(observed_size, std::abs(value));
  }
}

std::optional<Flaw> Stillness::flaw_of(const Series& synthetic, const Series& observed,
                                       const Series& weights, const TimeAxis& axis,
                                       std::ptrdiff_t lag) const {
  const double size = swing(synthetic, weights);
  std::int64_t last = axis.steps - 1;
  while (last > 0 && weights[last] == 0) --last;
  if (axis.at(axis.steps - 1) < first_arrival ||
      (axis.at(last) < first_arrival && size < precursor_share * synthetic_size))
    return Flaw::too_early;
  if (size <= noise_share * synthetic_size) return Flaw::still_synthetic;
  if (swing(observed, weights, lag) <= noise_share * observed_size) return Flaw::still_observed;
  return std::nullopt;
}

}  // namespace starsem::waves
