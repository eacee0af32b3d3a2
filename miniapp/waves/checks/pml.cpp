// The perfectly matched layer, with the defaults of a case file: its echoes, and its stability.
#include <fmt/format.h>

#include <numbers>

#include "miniapp/waves/checks/fixtures.hpp"
#include "miniapp/waves/input/case_file.hpp"
#include "miniapp/waves/stepping/stability.hpp"

namespace starsem::verification {
namespace {

constexpr std::string_view hard_rock = "{ density = 2700, vp = 6000, vs = 3500 }";

io::Case case_from(const std::string& text) {
  return io::read_case(io::parse_document(text, "the check", {}));
}

/// A source at the depth of its receivers, two elements from a side along which they lie. The
/// echoes of that side reach them at 10° to 80° from its normal.
struct EchoTrial {
  const char* waves;
  std::string_view source;
  int steps;
  bool is_at_surface = false;
  std::string_view cover{};  ///< a material over the rock
  /// If so, the mesh is one periodic element across y, and that side is the bottom; else it is
  /// ymin.
  bool is_flat = true;
};

constexpr double echo_dt = 0.015, echo_start = -2.2;
constexpr std::array echo_degrees{10, 45, 60, 70, 80};

/// With a margin of so many elements in place of the layer, unless that is 0.
std::string echo_case(const EchoTrial& trial, int margin) {
  const int across = trial.is_flat ? 0 : margin;
  const std::array<int, 3> counts{26 + 2 * margin, trial.is_flat ? 1 : 4 + 2 * across,
                                  4 + (trial.is_at_surface ? 1 : 2) * margin};
  const int y = trial.is_flat ? 400 : 2000;
  const int z = trial.is_at_surface ? 4000 : 2000;
  std::string receivers;
  for (const int degrees : echo_degrees) {
    receivers += fmt::format(R"({{ name = "XX.A{}", position = [{}, {}, {}] }},)", degrees,
                             2500 + 4000 * std::tan(degrees * std::numbers::pi / 180), y, z);
  }
  const std::string sides =
      fmt::format(R"("xmin", "xmax", "zmin"{}{})", trial.is_at_surface ? "" : R"(, "zmax")",
                  trial.is_flat ? "" : R"(, "ymin", "ymax")");
  return fmt::format(
      R"(mesh = {{ origin = [{0}e3, {1}e3, {0}e3], size = [{2}e3, {3}e3, {4}e3], elements = [{2}, {3}, {4}] }}
material = [{5}, {6}]
boundary = {{ periodic = [{7}], pml = [{8}] }}
time.steps = 1
receiver = [{9}]
source = [{{ position = [2500, {10}, {11}], {12}, wavelet = {{ type = "ricker", frequency = 0.6, delay = 0 }} }}])",
      -margin, -across, counts[0], counts[1], counts[2], hard_rock, trial.cover,
      trial.is_flat ? R"("y")" : "", margin > 0 ? "" : sides, receivers, y, z, trial.source);
}

/// The largest difference at a receiver, over its largest motion.
Finding echo_of(const runtime::Engine& engine, const EchoTrial& trial) {
  const TimeAxis axis{echo_start, echo_dt, trial.steps};
  const auto signals = [&](int margin) {
    const Scene<float> body(engine, case_from(echo_case(trial, margin)).problem);
    const Seismograms result = waves::run_forward(body.over(axis));
    std::vector<Signal> all(echo_degrees.size());
    for (std::size_t r = 0; r < all.size(); ++r) all[r] = signal_at(body, result, axis, r);
    return all;
  };
  const std::vector<Signal> got = signals(0);
  const std::vector<Signal> expected =
      signals(static_cast<int>(rock.vp() * echo_dt * trial.steps / 2000) - 2);
  double error = 0;
  for (std::size_t r = 0; r < got.size(); ++r) {
    double echo = 0;
    double height = 0;
    for (int n = 0; n < trial.steps; ++n) {
      echo = worse(echo, mesh::length(got[r][n] - expected[r][n]));
      height = std::max(height, mesh::length(expected[r][n]));
    }
    error = worse(error, echo / height);
  }
  return {fmt::format("{} with a large domain's", trial.waves), error, 1e-3};
}

constexpr std::string_view push = "force = [1e12, 1e12, 1e12]";

Findings echoes(const runtime::Engine& engine) {
  return {echo_of(engine, {"P waves", "moment = { xx = 1e15, yy = 1e15, zz = 1e15 }", 560}),
          echo_of(engine, {"S waves", "moment = { xz = 1e15, xy = 1e15 }", 740}),
          echo_of(engine, {"Rayleigh waves", push, 780, true}),
          echo_of(engine, {"waves under a fluid", push, 780, false,
                           "{ z_range = [3000, 1e6], density = 1500, vp = 3500, vs = 0 }"})};
}

struct GrowthTrial {
  const char* medium;
  std::string materials;
  double edge = 1000;  ///< of an element
  double hills = 0;    ///< their height, in edges
};

/// 3³ elements within five sides of PML.
Problem growth_problem(const GrowthTrial& trial) {
  const io::Case input = case_from(fmt::format(
      R"(mesh = {{ size = [{0}, {0}, {0}], elements = [3, 3, 3] }}
material = [{1}]
boundary.pml = ["xmin", "xmax", "ymin", "ymax", "zmin"]
time.steps = 1
source = [{{ position = [0, 0, 0], force = [1, 0, 0], wavelet = {{ type = "ricker", frequency = {2} }} }}])",
      3 * trial.edge, trial.materials, 1000 / trial.edge));
  Problem problem = input.problem;
  problem.mesh = std::make_shared<mesh::BoxMesh>(input.box, [=](Point x) {
    const auto inside = [&](double s) { return std::clamp(s / trial.edge, 0.0, 3.0); };
    x.z += trial.hills * trial.edge * inside(x.z) / 3 * std::sin(1 + 2 * inside(x.x)) *
           std::cos(1.5 * inside(x.y));
    return x;
  });
  return problem;
}

/// From a rough field, which has some of every mode. The kinetic energy is that of the nodes
/// outside the layer, and ∫ρu² covers them all. Below a floor, rounding decides.
Finding growth_of(const runtime::Engine& engine, const GrowthTrial& trial) {
  constexpr int steps = 200'000, window = 100;
  constexpr double floor = 1e-9;
  const Scene<float> scene(engine, growth_problem(trial));
  const auto rough = [&](const Point& x) {
    const auto wave = [&](const Point& k) {
      return std::sin(1e4 * std::sin(dot(k, x) / trial.edge));
    };
    return trial.edge * 1e-6 * Point{wave({1, 2, 3}), wave({3, 1, 2}), wave({2, 3, 1})};
  };
  waves::Wavefield<float> field(
      scene.body, {.dt = io::default_time_step(stability_limit(scene.body)), .initial = {rough}});
  field.start();
  std::array<double, 4> kinetic{};  // the largest in each quarter of the run
  std::array<double, 4> square{};
  for (int n = 0; n < steps; ++n) {
    field.submit_step({n});
    if (n % window != 0) continue;
    const codelets::Products products = field.products();
    const int quarter = 4 * n / steps;
    kinetic[quarter] = worse(kinetic[quarter], products.impulse);
    square[quarter] = worse(square[quarter], products.displacement);
  }
  const auto gain = [](const std::array<double, 4>& of) {
    return of[3] / std::min(of[0], of[1] + floor * of[0]);
  };
  return {fmt::format("late energy with earlier, {}", trial.medium),
          worse(gain(kinetic), gain(square)), 1};
}

Findings echo_along_side(const runtime::Engine& engine) {
  return {echo_of(engine, {"surface waves along a side", push, 780, true, {}, false})};
}

template <int Trial>
Findings growth(const runtime::Engine& engine) {
  const auto under = [](std::string_view cover) {
    return fmt::format("{}, {{ z_range = [2000, 3000], {} }}", hard_rock, cover);
  };
  const std::array<GrowthTrial, 5> trials{
      {{"under water", under("density = 1020, vp = 1500, vs = 0")},
       {"in elements of 1 m", std::string(hard_rock), 1},
       {"under hills", std::string(hard_rock), 1000, 0.5},
       {"under sediments", under("density = 1800, vp = 1800, vs = 600")},
       {"in zinc",
        "{ density = 7100, vpv = 2955, vph = 4821, vsv = 2362, vsh = 3072, eta = 0.583 }"}}};
  return {growth_of(engine, trials[Trial])};
}

/// The long check comes in parts, so that each is printed when it ends.
const CheckList pml_checks(3, {{"pml-echo", echoes},
                               {"pml", echoes, /*is_long=*/true},
                               {"pml", growth<0>, /*is_long=*/true},
                               {"pml", growth<1>, /*is_long=*/true},
                               {"pml", growth<2>, /*is_long=*/true},
                               {"pml", echo_along_side, /*is_long=*/true},
                               {"pml", growth<3>, /*is_long=*/true},
                               {"pml", growth<4>, /*is_long=*/true}});

}  // namespace
}  // namespace starsem::verification
