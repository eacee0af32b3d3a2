// Waves whose exact form is known.
#include <numbers>

#include "miniapp/waves/checks/fixtures.hpp"

namespace starsem::verification {
namespace {

using std::numbers::pi;

/// Stokes' solution for a point force F S(t) in a whole space, with γ the direction of `offset`:
///   4πρ u = (3γγᵀ − I) F r⁻³ ∫ τ S(t − τ) dτ + γγᵀF S(t − r/α)/(α²r) + (I − γγᵀ)F S(t − r/β)/(β²r)
Point stokes_displacement(const waves::Source& source, const Point& offset, double t) {
  const auto wavelet = [&](double lag) { return waves::ricker(source.wavelet.frequency, t - lag); };
  const double r = mesh::length(offset);
  const double alpha = rock.vp();
  const double beta = rock.vs();
  constexpr int intervals = 400;
  const double width = (r / beta - r / alpha) / intervals;
  double near_field = 0;
  for (int i = 0; i < intervals; ++i) {
    const double tau = r / alpha + (i + 0.5) * width;
    near_field += tau * wavelet(tau) * width;
  }
  const Point radial = (dot(offset, source.force) / (r * r)) * offset;
  return (1 / (4 * pi * rock.density * r)) *
         ((near_field / (r * r)) * (3.0 * radial - source.force) +
          (wavelet(r / alpha) / (alpha * alpha)) * radial +
          (wavelet(r / beta) / (beta * beta)) * (source.force - radial));
}

/// The run ends before a reflection of any size arrives.
Findings stokes(const runtime::Engine& engine) {
  const waves::Source source{
      .position = {8200, 8400, 8300}, .force = {1e12, -2e12, 1.5e12}, .wavelet = {.frequency = 1}};
  const Point offset{2100, 1500, 1700};
  Problem problem = rock_box({18, 18, 18});
  problem.boundaries = {waves::absorbing({0, 1, 2, 3, 4, 5})};
  problem.sources = {source};
  problem.receivers = {{"XX.S1", source.position + offset}};
  const TimeAxis axis{-1.2, 0.01, 300};

  const Scene<float> body(engine, problem);
  Signal expected(axis.steps);
  for (std::int64_t n = 0; n < axis.steps; ++n) {
    expected[n] = stokes_displacement(source, offset, axis.at(n));
  }
  return {{"a point force with Stokes' solution",
           relative_error(signal_at(body, waves::run_forward(body.over(axis)), axis, 0), expected),
           1e-2}};
}

/// A plane pulse of height 2 splits into two of height 1, which leave through the ends of a column.
/// Their reflections would meet again in the middle.
Findings reflection(const runtime::Engine& engine) {
  constexpr double middle = 12000;
  constexpr double width = 1500;
  Problem problem = rock_box({1, 1, 24}, {true, true, false});
  problem.boundaries = {waves::absorbing({4, 5})};
  problem.receivers = {{"XX.S1", {500, 500, middle}}, {"XX.S2", {500, 500, 1.5 * middle}}};
  const TimeAxis axis{0, 0.01, 900};

  const Scene<float> body(engine, problem);
  const auto pulse = [](const Point& x) {
    const double height = 2 * std::exp(-std::pow((x.z - middle) / width, 2));
    return Point{height, 0, height};
  };
  const Seismograms result = waves::run_forward(body.over(axis), {pulse});
  const Signal u = signal_at(body, result, axis, 0);
  const Signal passing = signal_at(body, result, axis, 1);
  Point echo{};
  Point height{};
  for (std::int64_t n = 0; n < axis.steps; ++n) {
    for (const int c : {0, 2}) height[c] = std::max(height[c], std::abs(passing[n][c]));
    if (axis.at(n) < 5 * width / rock.vs()) continue;
    for (const int c : {0, 2}) echo[c] = std::max(echo[c], std::abs(u[n][c]) / 2);
  }
  return {{"an absorbed P wave's echo with its height", echo.z / height.z, 5e-3},
          {"an absorbed S wave's echo with its height", echo.x / height.x, 5e-3}};
}

/// At the first receiver, on all ranks.
std::vector<double> pressure_of(const runtime::Engine& engine, const Problem& problem,
                                const TimeAxis& axis, const waves::Initial& initial = {}) {
  const Scene<float> body(engine, problem);
  const Seismograms result = waves::run_forward(body.over(axis), initial);
  std::vector<double> pressures;
  std::ranges::transform(share_seismogram(body.survey, result, 0, axis.steps),
                         std::back_inserter(pressures), &codelets::Sample<double>::pressure);
  return pressures;
}

/// A plane P pulse goes up a column of rock into water, and both ends absorb.
Findings transmission(const runtime::Engine& engine) {
  constexpr double width = 6000;
  constexpr double sea_floor = 60000;
  Problem problem = rock_box({1, 1, 72}, {true, true, false});
  problem.model = [](const mesh::Element& element, const Point&) {
    return element.shape.centre.z > sea_floor ? water : rock;
  };
  problem.boundaries = {waves::absorbing({4, 5})};
  problem.receivers = {{"XX.S1", {500, 500, sea_floor + 3000}}};
  const TimeAxis axis{0, 0.01, 2200};
  const auto pulse = [](const Point& x) {
    return Point{0, 0, 2 * std::exp(-std::pow((x.z - sea_floor / 2) / width, 2))};
  };
  const std::vector<double> pressure = pressure_of(engine, problem, axis, {pulse});

  const double solid = rock.density * rock.vp();
  const double fluid = water.density * water.vp();
  const double incident = solid * rock.vp() * std::sqrt(2 / std::numbers::e) / width;
  constexpr std::size_t passed = 1500;  // 4 s before the top's echo
  const auto size = [](double value) { return std::abs(value); };
  const double peak = size(std::ranges::max(pressure, {}, size));
  const double echo = size(std::ranges::max(std::span(pressure).subspan(passed), {}, size));
  return {{"the pressure above a sea floor with 2Z/(Z + Z')",
           std::abs(peak / incident * (solid + fluid) / (2 * fluid) - 1), 2e-3},
          {"an absorbed sound wave's echo with its height", echo / peak, 5e-3}};
}

/// In open water, the moment M₀ S(t) I gives χ = −M₀ S(t − r/c)/(4πc²r), and the force f S(t) gives
/// p = −f·∇[S(t − r/c)/(4πr)].
Findings point_sources(const runtime::Engine& engine) {
  const waves::Wavelet wavelet{.frequency = 0.2};
  const Point centre{9200, 9400, 9300};
  const Point offset{2100, 1500, 1700};
  Problem problem = rock_box({20, 20, 20});
  problem.model = [](const mesh::Element&, const Point&) { return water; };
  problem.boundaries = {waves::absorbing({0, 1, 2, 3, 4, 5})};
  problem.receivers = {{"XX.S1", centre + offset}};
  const TimeAxis axis{-6, 0.05, 260};

  const double r = mesh::length(offset);
  const double c = water.vp();
  const auto wave = [&](double radius, double t) {
    return waves::ricker(wavelet.frequency, t - radius / c) / (4 * pi * radius);
  };
  const auto slope = [&](double t) { return wave(r + 0.5, t) - wave(r - 0.5, t); };
  constexpr double moment = 1e12;
  const Point force{1e9, -2e9, 1.5e9};
  Signal displacement;
  Signal pressure;
  for (std::int64_t n = 0; n < axis.steps; ++n) {
    displacement.push_back((-moment / water.kappa * slope(axis.at(n)) / r) * offset);
    pressure.push_back({-dot(force, offset) / r * slope(axis.at(n)), 0, 0});
  }

  problem.sources = {{.position = centre, .moment = isotropic(moment), .wavelet = wavelet}};
  const Scene<float> blast(engine, problem);
  const double blast_error =
      relative_error(signal_at(blast, waves::run_forward(blast.over(axis)), axis, 0), displacement);
  problem.sources = {{.position = centre, .force = force, .wavelet = wavelet}};
  Signal got;
  for (const double p : pressure_of(engine, problem, axis)) got.push_back({p, 0, 0});
  return {{"an explosion in water with its exact wave", blast_error, 1e-2},
          {"a force in water with its exact wave", relative_error(got, pressure), 1e-2}};
}

Findings fluid(const runtime::Engine& engine) {
  Findings findings = transmission(engine);
  std::ranges::copy(point_sources(engine), std::back_inserter(findings));
  return findings;
}

const CheckList solution_checks(0,
                                {{"stokes", stokes}, {"reflection", reflection}, {"fluid", fluid}});

}  // namespace
}  // namespace starsem::verification
