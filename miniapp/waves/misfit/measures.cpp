// The misfits. Each measures one window of one trace, and adds its derivative to the trace's.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "mesh/host/parallel.hpp"
#include "miniapp/waves/misfit/correlation.hpp"
#include "miniapp/waves/misfit/stillness.hpp"
#include "miniapp/waves/misfit/time_shift.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using Series = std::vector<double>;

struct TracePair {
  const Series &synthetic, &observed, &weights;
  const TimeAxis& axis;
  const Stillness* stillness;  ///< for the measures that are free of scale
  Series& derivative;
};

struct Outcome {
  double misfit = 0;
  std::optional<Flaw> flaw{};
};

using Measurer = Outcome (*)(const TracePair&);

Outcome linear(const TracePair& pair) {
  Outcome sum;
  for (std::size_t n = 0; n < pair.weights.size(); ++n) {
    pair.derivative[n] += pair.weights[n] * pair.observed[n];
    sum.misfit += pair.axis.dt * pair.weights[n] * pair.observed[n] * pair.synthetic[n];
  }
  return sum;
}

Outcome waveform(const TracePair& pair) {
  Outcome sum;
  for (std::size_t n = 0; n < pair.weights.size(); ++n) {
    const double residual = pair.synthetic[n] - pair.observed[n];
    pair.derivative[n] += pair.weights[n] * residual;
    sum.misfit += pair.axis.dt * pair.weights[n] * residual * (residual / 2);
  }
  return sum;
}

/// Adds −ΔT w r/(Δt Σ w r²), over the samples that both traces have. r is ṡ less its part along s,
/// which it has if the window cuts an arrival: a change of amplitude is no delay.
void add_delay_source(Series& source, const Series& synthetic, const Series& weights, double shift,
                      double dt) {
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

Outcome traveltime(const TracePair& pair) {
  constexpr double least_coefficient = 0.5;
  const auto& [synthetic, observed, weights, axis, stillness, derivative] = pair;
  const TimeShift shift = time_shift(synthetic, observed, weights);
  if (const auto flaw =
          stillness->flaw_of(synthetic, observed, weights, axis, std::lround(shift.samples)))
    return {0, flaw};
  if (shift.is_at_edge) return {0, Flaw::too_far_apart};
  if (shift.coefficient <= -least_coefficient) return {0, Flaw::opposite};
  if (shift.coefficient < least_coefficient) return {0, Flaw::unlike};
  add_delay_source(derivative, synthetic, weights, shift.samples, axis.dt);
  return {std::pow(axis.dt * shift.samples, 2) / 2};
}

Outcome normalised_correlation(const TracePair& pair) {
  const auto& [s, d, w, axis, stillness, derivative] = pair;
  if (const auto flaw = stillness->flaw_of(s, d, w, axis)) return {0, flaw};
  double product = 0;
  double own = 0;
  double other = 0;
  for (std::size_t n = 0; n < w.size(); ++n) {
    product += w[n] * s[n] * d[n];
    own += w[n] * s[n] * s[n];
    other += w[n] * d[n] * d[n];
  }
  const double norms = std::sqrt(own) * std::sqrt(other);
  for (std::size_t n = 0; n < w.size(); ++n)
    derivative[n] += w[n] * (product / own * s[n] - d[n]) / (norms * axis.dt);
  return {1 - product / norms};
}

/// Its transpose is its negative.
Series hilbert(Series series) {
  return with_gain(std::move(series), [](double cycles) {
    return std::complex<double>(0, cycles > 0 && cycles < 0.5 ? -1 : 0);
  });
}

/// E = √(s² + H(s)² + floor²), where the floor keeps it smooth.
Outcome envelope(const TracePair& pair) {
  const auto& [s, d, w, axis, stillness, derivative] = pair;
  const double floor = 1e-3 * std::abs(std::ranges::max(d, {}, [](double x) { return x * x; }));
  const Series observed_turned = hilbert(d);
  Series turned = hilbert(s);
  Outcome sum;
  for (std::size_t n = 0; n < w.size(); ++n) {
    const double own = std::hypot(s[n], turned[n], floor);
    const double residual = own - std::hypot(d[n], observed_turned[n], floor);
    const double slope = own > 0 ? w[n] * residual / own : 0;
    sum.misfit += axis.dt * w[n] * residual * residual / 2;
    derivative[n] += slope * s[n];
    turned[n] *= slope;
  }
  turned = hilbert(std::move(turned));
  for (std::size_t n = 0; n < w.size(); ++n) derivative[n] -= turned[n];
  return sum;
}

bool is_scale_free(Measure measure) {
  return measure == Measure::traveltime || measure == Measure::correlation;
}

/// Adds a trace's windows to the one misfit of `result`.
void add_trace(Measurement& result, Measurer measurer, const Observation& trace,
               const Series& synthetic, const Stillness* stillness, const TimeAxis& axis) {
  std::vector<Series> windows = weights_of(trace.windows, axis);
  Series derivative(synthetic.size());
  for (std::size_t w = 0; w < windows.size(); ++w) {
    std::fill_n(windows[w].begin(), trace.first, 0);
    std::fill(windows[w].begin() + trace.end, windows[w].end(), 0);
    Outcome outcome{0, Flaw::still_observed};
    if (!trace.is_dead) {
      outcome = measurer({synthetic, trace.values, windows[w], axis, stillness, derivative});
    } else if (stillness != nullptr) {
      outcome.flaw = stillness->flaw_of(synthetic, Series(axis.steps), windows[w], axis);
    }
    result.misfits[0] += outcome.misfit;
    if (!outcome.flaw) continue;
    result.omissions.push_back(
        {trace.receiver, trace.channel,
         trace.windows.empty() ? std::nullopt : std::optional(trace.windows[w]), *outcome.flaw});
  }
  result.windows += windows.size();
  add_adjoint_source(result.adjoint_sources, trace, std::move(derivative), axis);
}

/// With a survey, the measurer gets a Stillness.
Misfit summed(Measurer measurer, std::vector<Observation> observations,
              const Survey* survey = nullptr, double fastest_speed = 0) {
  return [=, all = std::move(observations)](const std::vector<Seismogram>& seismograms,
                                            const TimeAxis& axis) {
    std::vector<std::vector<const Observation*>> traces_of(seismograms.size());
    for (const Observation& trace : all) traces_of[trace.receiver].push_back(&trace);
    std::vector<Measurement> stations(seismograms.size(), {Series(1), {}});
    const auto measure_station = [&](std::size_t r) {
      for (const Observation* trace : traces_of[r]) {
        std::optional<Stillness> stillness;
        if (survey != nullptr)
          stillness.emplace(*trace, all, *survey, seismograms[r], fastest_speed);
        add_trace(stations[r], measurer, *trace, synthetic_for(*trace, seismograms, axis),
                  stillness ? &*stillness : nullptr, axis);
      }
    };
    mesh::for_each_in_parallel(stations.size(), measure_station, /*least_worth_a_thread=*/4);

    Measurement result;
    for (Measurement& own : stations) {
      result.misfits.push_back(own.misfits[0]);
      result.windows += own.windows;
      std::ranges::move(own.adjoint_sources, std::back_inserter(result.adjoint_sources));
      std::ranges::move(own.omissions, std::back_inserter(result.omissions));
    }
    return result;
  };
}

/// In the order of Flaw.
constexpr std::array flaw_texts{"no wave can have arrived yet",
                                "the computed trace holds only noise",
                                "the observed trace is dead, or holds only noise",
                                "the traces are half a window or more apart",
                                "the traces have opposite signs",
                                "the traces are not alike"};

}  // namespace

Misfit waveform_misfit(std::vector<Trace> observed) {
  return summed(waveform, observations_of(std::move(observed)));
}

Misfit linear_misfit(std::vector<Trace> adjoint_sources) {
  return summed(linear, observations_of(std::move(adjoint_sources)));
}

Misfit misfit_of(Measure measure, std::vector<Observation> observations, const Survey& survey,
                 double fastest_speed) {
  constexpr std::array<Measurer, 4> measurers{waveform, traveltime, normalised_correlation,
                                              envelope};
  return summed(measurers[static_cast<int>(measure)], std::move(observations),
                is_scale_free(measure) ? &survey : nullptr, fastest_speed);
}

Channels channels_for(Measure measure, const std::vector<Observation>& observations) {
  return is_scale_free(measure) ? codelets::channels::all : channels_for(observations);
}

std::string omissions_text(Measure measure, const Survey& survey, const Measurement& measurement) {
  std::string own;
  for (const auto& [receiver, channel, window, flaw] : measurement.omissions) {
    own += fmt::format(
        "  {} {}{}: {}\n", survey.receiver(receiver).name, channel.empty() ? '?' : channel.back(),
        window ? fmt::format(" from {:g} to {:g} s", window->first, window->last) : "",
        flaw_texts[static_cast<int>(flaw)]);
  }
  const runtime::World& world = survey.domain.engine.world();
  const std::vector<std::string> lines = lines_of_all(world, own);
  const auto windows =
      static_cast<std::size_t>(world.sum(static_cast<double>(measurement.windows)));
  if (lines.empty()) return "";
  const bool is_delay = measure == Measure::traveltime;
  if (lines.size() < windows) {
    return fmt::format("the misfit leaves out {} of {} {}, which cannot be measured:\n{}",
                       lines.size(), windows, is_delay ? "traveltimes" : "traces or windows",
                       fmt::join(lines, "\n"));
  }
  throw InputError(fmt::format(
      "--misfit {}: {} can be measured{}\n{}", measure_names[static_cast<int>(measure)],
      is_delay ? "no delay" : "no trace",
      is_scale_free(measure)
          ? "; put the windows on arrivals that both traces have, or use --misfit waveform"
          : ":",
      fmt::join(lines, "\n")));
}

}  // namespace starsem::waves
