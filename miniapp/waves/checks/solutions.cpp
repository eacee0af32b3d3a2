// Waves whose exact form is known.
#include <numbers>

#include "miniapp/waves/checks/fixtures.hpp"

namespace starsem::verification {
namespace {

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
  return (1 / (4 * std::numbers::pi * rock.density * r)) *
         ((near_field / (r * r)) * (3.0 * radial - source.force) +
          (wavelet(r / alpha) / (alpha * alpha)) * radial +
          (wavelet(r / beta) / (beta * beta)) * (source.force - radial));
}

}  // namespace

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

}  // namespace starsem::verification
