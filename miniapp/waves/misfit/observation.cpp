#include "miniapp/waves/misfit/observation.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "miniapp/waves/misfit/correlation.hpp"

namespace starsem::waves {
namespace {

/// With a band, the share of a trace that is tapered at each end.
constexpr double edge_share = 0.05;
/// The shares of a recording's Nyquist frequency between which both sides fade out.
constexpr double last_kept = 0.7, first_removed = 0.8;

/// That of a digital Butterworth filter of order 4, run forwards and then backwards. All three
/// frequencies are warped.
double band_gain(const Band& band, double frequency) {
  if (frequency == 0) return band.low == 0 ? 1 : 0;
  const double x = (frequency - band.low * band.high / frequency) / (band.high - band.low);
  const double fourth = (x * x) * (x * x);
  return 1 / (1 + fourth * fourth);
}

/// Its gain is real, so it is its own transpose.
void pass_band(const Observation& observation, std::vector<double>& values, double dt) {
  if (!observation.band && observation.nyquist == 0) return;
  const auto warped = [&](double f) { return std::tan(std::numbers::pi * std::min(f * dt, 0.5)); };
  std::optional<Band> band = observation.band;
  if (band) band = {warped(band->low), warped(band->high)};
  values = with_gain(std::move(values), [&](double cycles) {
    const double share = observation.nyquist > 0 ? cycles / dt / observation.nyquist : 0;
    if (share >= first_removed) return 0.0;
    const double fade = half_cosine((first_removed - share) / (first_removed - last_kept));
    return band ? fade * band_gain(*band, warped(cycles / dt)) : fade;
  });
}

std::span<double> recorded_part(const Observation& observation, std::vector<double>& values) {
  return std::span(values).subspan(observation.first, observation.end - observation.first);
}

void cut(const Observation& observation, std::vector<double>& values) {
  std::fill(values.begin(), values.begin() + observation.first, 0);
  std::fill(values.begin() + observation.end, values.end(), 0);
}

/// An offset or a drift would leak into the band from the ends. This is a projection, and so its
/// own transpose.
void remove_trend(const Observation& observation, std::vector<double>& values) {
  if (!observation.band || observation.band->low == 0) return;
  const std::span<double> part = recorded_part(observation, values);
  const auto size = static_cast<double>(part.size());
  const auto x = [&](std::size_t n) { return static_cast<double>(n) - (size - 1) / 2; };
  const double mean = std::accumulate(part.begin(), part.end(), 0.0) / size;
  double slope = 0;
  for (std::size_t n = 0; n < part.size(); ++n)
    slope += 12 * x(n) * part[n] / (size * (size * size - 1));
  for (std::size_t n = 0; n < part.size(); ++n) part[n] -= mean + slope * x(n);
}

void taper(const Observation& observation, std::vector<double>& values) {
  if (!observation.band) return;
  const std::span<double> part = recorded_part(observation, values);
  const double ramp = edge_share * static_cast<double>(part.size());
  for (std::size_t n = 0; n < part.size(); ++n)
    part[n] *= half_cosine(static_cast<double>(std::min(n, part.size() - 1 - n)) / ramp);
}

/// The time scheme's own velocity and acceleration, of a field that is at rest before its start.
/// `sense` is −1 for the transpose. They would need one more step for their last value.
std::vector<double> differentiated(std::vector<double> u, Quantity quantity, double dt, int sense) {
  if (quantity != Quantity::velocity && quantity != Quantity::acceleration) return u;
  std::vector<double> rate(u.size());
  for (std::size_t n = 0; n < u.size(); ++n) {
    const double before = n > 0 ? u[n - 1] : 0;
    const double after = n + 1 < u.size() ? u[n + 1] : 0;
    rate[n] = quantity == Quantity::velocity ? sense * (after - before) / (2 * dt)
                                             : (after - 2 * u[n] + before) / (dt * dt);
  }
  return rate;
}

/// The components of a seismogram that it is a sum of, with their weights.
std::vector<std::pair<int, double>> parts_of(const Observation& observation) {
  if (observation.quantity == Quantity::pressure) return {{pressure_component, 1}};
  std::vector<std::pair<int, double>> parts;
  for (int c = 0; c < 3; ++c) {
    if (observation.direction[c] != 0) parts.emplace_back(c, observation.direction[c]);
  }
  return parts;
}

}  // namespace

std::vector<double> filtered(const Observation& observation, std::vector<double> values,
                             double dt) {
  cut(observation, values);
  remove_trend(observation, values);
  taper(observation, values);
  pass_band(observation, values, dt);
  cut(observation, values);
  return values;
}

std::vector<double> synthetic_for(const Observation& observation,
                                  const std::vector<Seismogram>& seismograms,
                                  const TimeAxis& axis) {
  std::vector<double> sum(axis.steps);
  for (const auto& [component, weight] : parts_of(observation)) {
    const std::vector<double> values = component_of(seismograms[observation.receiver], component);
    for (std::size_t n = 0; n < sum.size(); ++n) sum[n] += weight * values[n];
  }
  return filtered(observation, differentiated(std::move(sum), observation.quantity, axis.dt, 1),
                  axis.dt);
}

void add_adjoint_source(std::vector<Trace>& sources, const Observation& observation,
                        std::vector<double> derivative, const TimeAxis& axis) {
  cut(observation, derivative);
  pass_band(observation, derivative, axis.dt);
  cut(observation, derivative);
  taper(observation, derivative);
  remove_trend(observation, derivative);
  derivative = differentiated(std::move(derivative), observation.quantity, axis.dt, -1);
  for (const auto& [component, weight] : parts_of(observation)) {
    // A station's traces follow each other, and share its sources.
    auto source = sources.rbegin();
    while (source != sources.rend() && source->receiver == observation.receiver &&
           source->component != component)
      ++source;
    if (source == sources.rend() || source->receiver != observation.receiver) {
      sources.push_back({observation.receiver, component, std::vector<double>(axis.steps)});
      source = sources.rbegin();
    }
    for (std::size_t n = 0; n < derivative.size(); ++n) source->values[n] += weight * derivative[n];
  }
}

std::vector<Observation> observations_of(std::vector<Trace> traces) {
  std::vector<Observation> all;
  for (auto& [receiver, component, values, windows] : traces) {
    const bool is_pressure = component == pressure_component;
    Point direction{};
    if (!is_pressure) direction[component] = 1;
    const std::int64_t steps = std::ssize(values);
    all.push_back({receiver, component, std::string(1, "XYZP"[component]),
                   is_pressure ? Quantity::pressure : Quantity::displacement, direction, 0, steps,
                   0, std::nullopt, std::move(values), std::move(windows)});
  }
  return all;
}

Channels channels_for(const std::vector<Observation>& observations) {
  Channels needed = 0;
  for (const Observation& observation : observations) {
    needed |= observation.quantity == Quantity::pressure ? codelets::channels::pressure
                                                         : codelets::channels::displacement;
  }
  return needed;
}

}  // namespace starsem::waves
