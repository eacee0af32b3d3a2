#include "miniapp/waves/input/checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "miniapp/case/survey.hpp"
#include "miniapp/waves/survey/decimation.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// A mesh whose longest edge is shorter by a factor.
std::string finer_mesh(const Case& input, double factor) {
  const mesh::Box& box = input.box;
  if (mesh::GridRange{{}, box.elements}.size() != input.problem.mesh->element_count())
    return fmt::format("a mesh that is {:.3g} times as fine", factor);
  double longest = 0;
  for (int a = 0; a < 3; ++a)
    longest = std::max(longest, box.size[a] / static_cast<double>(box.elements[a]));
  std::array<double, 3> counts{};
  for (int a = 0; a < 3; ++a) {
    counts[a] =
        std::max(static_cast<double>(box.elements[a]), std::ceil(box.size[a] / longest * factor));
  }
  return fmt::format("mesh.elements = [{:.0f}]", fmt::join(counts, ", "));
}

double nyquist_frequency(const Case& input, double dt) {
  return 1 / (2 * dt * static_cast<double>(input.output.decimation));
}

/// No source's peak can reach a receiver before it; or some time before `end`, if one can.
double first_arrival(const Case& input, double end) {
  if (input.problem.plane_wave) return input.problem.sources[0].wavelet.delay;
  double arrival = HUGE_VAL;
  for (const waves::Source& source : input.problem.sources) {
    const double peak = source.wavelet.type == waves::Wavelet::Type::file
                            ? waves::onset(source.wavelet)
                            : source.wavelet.delay;
    for (const waves::Receiver& receiver : input.problem.receivers) {
      arrival = std::min(
          arrival, peak + mesh::length(receiver.position - source.position) / input.fastest_speed);
    }
    if (arrival <= end) break;
  }
  return arrival;
}

}  // namespace

void require_resolved(const Case& input) {
  const std::vector<const waves::Source*> sources = all_sources(input);
  for (std::size_t s = 0; s < input.spectra.size(); ++s) {
    require_resolved(input.spectra[s], input.problem.origin + ": " + sources[s]->name,
                     input.resolved_frequency,
                     [&](double factor) { return finer_mesh(input, factor); });
  }
}

bool needs_low_pass(const Case& input, double dt) {
  return input.output.decimation > 1 &&
         std::ranges::max(input.spectra, {}, &Spectrum::limit).limit > nyquist_frequency(input, dt);
}

double trusted_frequency(const Case& input, double dt) {
  const double share = needs_low_pass(input, dt) ? waves::Decimator::passband : 1;
  return std::min(input.resolved_frequency, share * nyquist_frequency(input, dt));
}

std::vector<std::string> check_times(const Case& input, const TimeAxis& axis) {
  const waves::Problem& problem = input.problem;
  if (input.is_of_noise() && waves::has_begun(problem.sources[0].wavelet, axis.start)) {
    throw InputError(fmt::format(
        "{}: the lags reach {:.4g} s, which cuts the autocorrelation short. Set time.duration to "
        "{:.4g} s or more",
        problem.origin, -axis.start, -2 * waves::onset(problem.sources[0].wavelet)));
  }
  std::vector<std::string> warnings;
  const auto sharpest = std::ranges::max_element(input.spectra, {}, &Spectrum::high);
  if (sharpest->high > input.resolved_frequency) {
    warnings.push_back(fmt::format(
        "{}: {} reaches {:.3g} Hz, but the mesh resolves only {:.3g} Hz. The traces hold up to "
        "there: filter them, lengthen the source, or refine the mesh.",
        problem.origin, all_sources(input)[sharpest - input.spectra.begin()]->name, sharpest->high,
        input.resolved_frequency));
  }
  const double end = axis.at(axis.steps - 1);
  if (const double arrival = first_arrival(input, end); arrival > end && arrival < HUGE_VAL) {
    warnings.push_back(
        fmt::format("{}: the run ends at {:.4g} s, before the first arrival at any receiver, at "
                    "{:.4g} s or later. Add steps.",
                    problem.origin, end, arrival));
  }
  return warnings;
}

}  // namespace starsem::io
