// The free oscillations of a globe.
#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "miniapp/case/time.hpp"
#include "miniapp/waves/checks/fixtures.hpp"
#include "miniapp/waves/model/globe.hpp"
#include "miniapp/waves/stepping/stability.hpp"

namespace starsem::verification {
namespace {

constexpr double planet_radius = 6371e3;

/// Each pattern has a symmetry of its own among those of a cube, so the mesh does not mix them, and
/// one run serves all. They take x over the radius.
struct Oscillation {
  const char* name;
  Point (*pattern)(const Point&);
};

Point gradient_of_xy(const Point& x) { return {x.y, x.x, 0}; }
Point gradient_of_xyz(const Point& x) { return {x.y * x.z, x.x * x.z, x.x * x.y}; }

constexpr Oscillation s0{"0S0", [](const Point& x) { return x; }};
constexpr Oscillation s2{"0S2", gradient_of_xy};
constexpr Oscillation s3{"0S3", gradient_of_xyz};
constexpr Oscillation s4{"0S4", [](const Point& x) {  // the gradient of xy(x² − y²)
                           return Point{x.y * (3 * x.x * x.x - x.y * x.y),
                                        x.x * (x.x * x.x - 3 * x.y * x.y), 0};
                         }};
constexpr Oscillation t2{"0T2", [](const Point& x) { return cross(x, gradient_of_xy(x)); }};
constexpr Oscillation t3{"0T3", [](const Point& x) { return cross(x, gradient_of_xyz(x)); }};
constexpr Oscillation rigid_shift{"a rigid shift", [](const Point&) { return Point{0, 0, 1}; }};

struct Tone {
  Oscillation oscillation;
  double millihertz;
  double tolerance = 2e-3;
};

/// The highest peak of the spectrum within a fifth of a frequency, under a Hann window squared.
double peak_near(const std::vector<double>& samples, double interval, double frequency) {
  using std::numbers::pi;
  const auto power = [&](double f) {
    std::complex<double> sum;
    for (std::size_t n = 0; n < samples.size(); ++n) {
      const auto step = static_cast<double>(n);
      sum += samples[n] * std::pow(std::sin(pi * step / static_cast<double>(samples.size())), 4) *
             std::polar(1.0, 2 * pi * f * step * interval);
    }
    return std::norm(sum);
  };
  for (const double spacing : {1e-2, 5e-4, 2.5e-5, 1.25e-6}) {
    std::array<double, 41> trials{};
    for (int i = 0; i < std::ssize(trials); ++i) trials[i] = frequency * (1 + (i - 20) * spacing);
    frequency = std::ranges::max(trials, {}, power);
  }
  return frequency;
}

/// M times a pattern, as the reals of each block's solid. A shared node counts once.
std::vector<std::vector<double>> weights_of(const Scene<float>& body,
                                            const Oscillation& oscillation) {
  std::vector<std::vector<double>> all;
  for (std::size_t b = 0; b < body.domain.blocks.size(); ++b) {
    const mesh::RawVector<float>& mass = body.body.mass.solid[b];
    const std::vector<std::uint8_t> owns = mesh::owned_shared_nodes(body.domain.nodes.solid[b]);
    const codelets::Ownership ownership{mass.size() - owns.size(), view_of(owns)};
    const std::vector<Point> positions = mesh::node_positions(body.domain.blocks[b]);
    const View<Point> weights = view_of(all.emplace_back(3 * mass.size())).as<Point>();
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const LocalId node = body.domain.nodes.solid[b].of_node[i];
      if (node == mesh::NodeSubset::absent || !ownership.owns(node)) continue;
      weights[node] = double{mass[node]} * oscillation.pattern((1 / planet_radius) * positions[i]);
    }
  }
  return all;
}

/// Releases the solids from the sum of the patterns, and projects their motion on each, for ten
/// periods of the slowest.
void ring(Findings& findings, const runtime::Engine& engine, const waves::RadialModel& model,
          mesh::GlobalId side, bool has_gravity, const std::vector<Tone>& tones) {
  Problem problem{{.origin = "the check", .mesh = {}, .model = {}}, {}};
  waves::make_globe(problem, model, side, has_gravity);
  const Scene<float> body(engine, problem);
  const double dt = io::default_time_step(waves::stability_limit(body.body));
  const TimeAxis axis{
      0, dt, std::llround(1e4 / std::ranges::min(tones, {}, &Tone::millihertz).millihertz / dt)};
  const std::int64_t every = std::llround(60 / dt);

  std::vector<std::vector<std::vector<double>>> weights;
  weights.reserve(tones.size());
  for (const Tone& tone : tones) weights.push_back(weights_of(body, tone.oscillation));
  std::vector<std::vector<double>> series(tones.size());
  const auto project = [&](const waves::Frame& frame) {
    for (std::size_t t = 0; t < tones.size(); ++t) {
      double& sum = series[t].emplace_back();
      for (std::size_t b = 0; b < frame.blocks.size(); ++b) {
        sum = std::inner_product(weights[t][b].begin(), weights[t][b].end(),
                                 frame.blocks[b].solid[0].begin(), sum);
      }
    }
  };
  const auto start = [&](const Point& x) {
    Point sum{};
    for (const Tone& tone : tones) sum += tone.oscillation.pattern((1 / planet_radius) * x);
    return sum;
  };
  waves::run_forward(body.over(axis), {start}, {every, project});

  for (std::size_t t = 0; t < tones.size(); ++t) {
    const double expected = tones[t].millihertz / 1e3;
    const double got =
        peak_near(engine.world().sum(series[t]), dt * static_cast<double>(every), expected);
    findings.push_back({fmt::format("{} {} gravity with {:.5f} mHz", tones[t].oscillation.name,
                                    has_gravity ? "under" : "without", tones[t].millihertz),
                        std::abs(got / expected - 1), tones[t].tolerance});
  }
}

/// The frequencies are from the radial equations, and some of them from closed forms too.
Findings sphere(const runtime::Engine& engine) {
  const auto medium = [](double /*radius*/, const Point& /*up*/) {
    return waves::Medium::from_speeds(5500, 5000 * std::sqrt(3), 5000);
  };
  const waves::RadialModel ball{{planet_radius, medium}};
  Findings findings;
  ring(findings, engine, ball, 2, false,
       {{s0, 0.55458}, {s2, 0.32973}, {s3, 0.48917}, {s4, 0.62569}, {t2, 0.31241}, {t3, 0.48272}});
  ring(findings, engine, ball, 2, true,
       {{s0, 0.51828, 1e-3},
        {s2, 0.40741},
        {s3, 0.53963},
        {s4, 0.66133},
        {rigid_shift, 0.19736, 1e-3}});
  return findings;
}

/// Isotropic, without its crust or any loss.
Findings prem(const runtime::Engine& engine) {
  const waves::RadialModel earth = waves::without_loss(waves::prem(false, false));
  Findings findings;
  ring(findings, engine, earth, 3, false,
       {{s0, 0.93854}, {s2, 0.24496}, {s3, 0.40956}, {s4, 0.60081}, {t2, 0.38243}, {t3, 0.59099}});
  ring(findings, engine, earth, 3, true,
       {{s0, 0.88174}, {s2, 0.36222}, {s3, 0.49502}, {s4, 0.66426}});
  return findings;
}

const CheckList oscillation_checks(7, {{"sphere", sphere}, {"prem", prem, /*is_long=*/true}});

}  // namespace
}  // namespace starsem::verification
