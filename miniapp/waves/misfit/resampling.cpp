#include "miniapp/waves/misfit/resampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace starsem::waves {
namespace {

/// Of the interpolation, each way, in the longer of the two intervals.
constexpr int half_width = 16;
/// Times that differ by less than this share of an interval are the same.
constexpr double same_time = 1e-3;

/// A sinc under Kaiser's window, from a table.
double sinc_weight(double distance) {
  constexpr int fineness = 1024;
  static const std::vector<double> table = [] {
    constexpr double shape = 10;
    std::vector<double> values(half_width * fineness + 2);
    values[0] = 1;
    for (int i = 1; i < half_width * fineness; ++i) {
      const double x = 1.0 * i / fineness;
      values[i] = std::sin(std::numbers::pi * x) / (std::numbers::pi * x) *
                  std::cyl_bessel_i(0, shape * std::sqrt(1 - x * x / (half_width * half_width))) /
                  std::cyl_bessel_i(0, shape);
    }
    return values;
  }();
  const double place = std::min<double>(std::abs(distance), half_width) * fineness;
  const auto i = static_cast<std::size_t>(place);
  return table[i] + (place - static_cast<double>(i)) * (table[i + 1] - table[i]);
}

/// At a place that is counted in samples. `stretch` is at least 1, and lowers the cutoff. The
/// series keeps its slope beyond its ends.
double interpolate(std::span<const double> series, double place, double stretch) {
  const std::int64_t last = std::ssize(series) - 1;
  const auto inside = [&](std::int64_t i) { return series[std::clamp<std::int64_t>(i, 0, last)]; };
  double sum = 0;
  double total = 0;
  const std::int64_t end = std::llround(place + half_width * stretch);
  for (std::int64_t i = std::llround(place - half_width * stretch); i <= end; ++i) {
    const double weight = sinc_weight((static_cast<double>(i) - place) / stretch);
    sum += weight * (i < 0      ? 2 * series[0] - inside(-i)
                     : i > last ? 2 * series[last] - inside(2 * last - i)
                                : series[i]);
    total += weight;
  }
  return sum / total;
}

/// Counted from the origin time.
TimeAxis times_of(const Recording& recording, double date) {
  const bool is_dated = recording.date && (date != 0 || !recording.start);
  return {is_dated ? *recording.date - date : recording.start.value_or(0), recording.dt,
          std::ssize(recording.samples)};
}

double last_time(const TimeAxis& axis) { return axis.at(axis.steps - 1); }

/// The first and the end of those of its times that lie from `early` to `late`.
std::array<std::int64_t, 2> range_of(const TimeAxis& axis, double early, double late) {
  const auto within = [&](double count) {
    return static_cast<std::int64_t>(std::clamp(count, 0.0, static_cast<double>(axis.steps)));
  };
  return {within(std::ceil((early - axis.start) / axis.dt - same_time)),
          within(std::floor((late - axis.start) / axis.dt + same_time) + 1)};
}

/// The samples that bear on a run.
std::array<std::int64_t, 2> useful_range(const TimeAxis& own, const TimeAxis& run) {
  const double margin = (half_width + 1) * std::max(own.dt, run.dt);
  return range_of(own, run.start - margin, last_time(run) + margin);
}

struct Joined {
  TimeAxis axis{};
  std::vector<double> samples{};
};

/// Appends a later piece, if it goes on from there or repeats the same values. A fault outside the
/// run only drops what lies beyond it.
std::string join(Joined& whole, const TimeAxis& own, std::span<const double> samples,
                 const TimeAxis& run) {
  const double place = (own.start - whole.axis.start) / own.dt;
  const double drift = (own.dt / whole.axis.dt - 1) * static_cast<double>(own.steps);
  const bool has_gap = place > static_cast<double>(whole.axis.steps) + 0.5;
  if (whole.samples.empty() || (has_gap && own.start <= run.start)) {
    whole = {own, {samples.begin(), samples.end()}};
    return "";
  }
  if (has_gap && last_time(whole.axis) >= last_time(run)) return "";
  if (has_gap)
    return fmt::format("has a gap from {:.6g} to {:.6g} s", last_time(whole.axis), own.start);
  if (std::abs(drift) > 0.5) return fmt::format("changes its rate at {:.6g} s", own.start);
  const std::int64_t first = std::llround(place);
  const std::int64_t shared = std::min(whole.axis.steps - first, own.steps);
  double largest = 0;
  double difference = 0;
  for (std::int64_t n = 0; n < shared; ++n) {
    largest = std::max(largest, std::abs(samples[n]));
    difference = std::max(difference, std::abs(samples[n] - whole.samples[first + n]));
  }
  if (difference > 1e-5 * largest)
    return fmt::format("has two different pieces from {:.6g} s on", own.start);
  whole.samples.insert(whole.samples.end(), samples.begin() + shared, samples.end());
  whole.axis.steps = std::ssize(whole.samples);
  return "";
}

/// Of a channel with no step of the run in it.
std::string beside_the_run(const Recording& recording, const TimeAxis& run, double date) {
  const TimeAxis own = times_of(recording, date);
  const bool is_late = own.start > run.start;
  return fmt::format("{} at {:.6g} s, and the run goes from {:.6g} to {:.6g} s{}",
                     is_late ? "starts" : "ends", is_late ? own.start : last_time(own), run.start,
                     last_time(run),
                     date == 0 && !recording.start ? "; give the event's time.origin_time" : "");
}

}  // namespace

void trim(Recording& recording, const TimeAxis& axis, double date) {
  if (recording.samples.empty() || !(recording.dt > 0)) return;
  auto [first, end] = useful_range(times_of(recording, date), axis);
  // The nearest sample stays, to tell how far off it is.
  first = std::min(first, std::ssize(recording.samples) - 1);
  end = std::max(end, first + 1);
  recording.samples =
      std::vector(recording.samples.begin() + first, recording.samples.begin() + end);
  for (std::optional<double>* time : {&recording.start, &recording.date}) {
    if (*time) **time += static_cast<double>(first) * recording.dt;
  }
}

Resampled resample(std::span<const Recording* const> pieces, const TimeAxis& axis, double date) {
  std::vector<std::pair<TimeAxis, std::span<const double>>> parts;
  for (const Recording* piece : pieces) {
    const TimeAxis own = times_of(*piece, date);
    if (!std::isnormal(own.dt) || own.dt < 0 || !std::isfinite(own.start))
      return {"has no valid sampling rate or start"};
    auto [first, end] = useful_range(own, axis);
    const auto [first_inside, end_inside] = range_of(own, axis.start, last_time(axis));
    for (std::int64_t n = first; n < end; ++n) {
      if (std::isfinite(piece->samples[n])) continue;
      if (n >= first_inside && n < end_inside)
        return {fmt::format("has a gap, NaN or an infinite value at {:.6g} s", own.at(n))};
      n < first_inside ? first = n + 1 : end = n;
    }
    if (first < end) {
      parts.emplace_back(TimeAxis{own.at(first), own.dt, end - first},
                         std::span(piece->samples).subspan(first, end - first));
    }
  }
  std::ranges::stable_sort(parts, {}, [](const auto& part) { return part.first.start; });
  Joined whole;
  for (const auto& [own, samples] : parts) {
    if (std::string fault = join(whole, own, samples, axis); !fault.empty()) return {fault};
  }
  const auto [first, end] = range_of(axis, whole.axis.start, last_time(whole.axis));
  if (whole.axis.steps < std::min<std::int64_t>(axis.steps, 2) ||
      end - first < std::min<std::int64_t>(axis.steps, 4)) {
    return {pieces[0]->samples.empty() ? "has no samples" : beside_the_run(*pieces[0], axis, date)};
  }

  Resampled result{"", first, end, std::vector<double>(axis.steps)};
  const auto place_of = [&](std::int64_t n) {
    return (axis.at(n) - whole.axis.start) / whole.axis.dt;
  };
  const std::int64_t shift = std::llround(place_of(first)) - first;
  const auto is_on_sample = [&](std::int64_t n) {
    return std::abs(place_of(n) - static_cast<double>(n + shift)) < same_time;
  };
  const bool is_on_steps = is_on_sample(first) && is_on_sample(end - 1);
  const double stretch = std::max(1.0, axis.dt / whole.axis.dt);
  for (std::int64_t n = first; n < end; ++n) {
    result.values[n] =
        is_on_steps ? whole.samples[n + shift] : interpolate(whole.samples, place_of(n), stretch);
  }
  const auto [first_inside, end_inside] = range_of(whole.axis, axis.start, last_time(axis));
  result.is_constant =
      std::all_of(whole.samples.begin() + first_inside, whole.samples.begin() + end_inside,
                  [&, i = first_inside](double value) { return value == whole.samples[i]; });
  return result;
}

}  // namespace starsem::waves
