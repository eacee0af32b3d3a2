// The kernels of ambient noise, in FP64.
#include "miniapp/waves/adjoint/noise.hpp"

#include "miniapp/waves/checks/differences.hpp"

namespace starsem::verification {

/// The correlations are linear in the strength, so a misfit that is linear in them takes any
/// change of the strength exactly.
Findings noise(const runtime::Engine& engine) {
  const runtime::Engine fp64 = with_default_variants(engine);
  Problem problem = small_problem();
  problem.degree = 3;
  problem.sources[0].wavelet.delay = 0;
  problem.noise = {{5},
                   [](const Point& x) { return 1 + std::sin(x.x / 700) / 2; },
                   [](const Point&) { return Point{0.6, 0, 0.8}; }};
  const TimeAxis axis{-1.2, 0.012, 201};
  const Body<double> body(fp64, problem);
  const Experiment correlate = [&](const Body<double>& of) {
    return waves::correlate_noise(of, axis);
  };
  const std::vector<waves::Trace> residuals = traces_of(correlate(body).seismograms, {0, 1, 2});
  const waves::Misfit misfit = waves::linear_misfit(residuals);
  const waves::NoiseResult result =
      waves::run_noise(body, axis, misfit, {.plan = waves::ReplayPlan{axis.steps, 70, 3}});

  Problem other = problem;
  other.noise.strength = [](const Point& x) { return 1 + std::cos(x.y / 500); };
  const double exact = waves::total_misfit(
      body.domain(), misfit(correlate(Body<double>(fp64, other)).seismograms, axis));
  const double predicted = result.strength.integrate(
      [&](const Point& x, double kernel) { return kernel * other.noise.strength(x); });

  double error = 0;
  for (const auto parameter : {waves::kernel::rho, waves::kernel::kappa, waves::kernel::mu}) {
    const Change change{waves::Matter::solid, parameter};
    const double slope = measured_slopes(fp64, problem, axis, {misfit}, change, correlate)[0];
    error = worse(error, std::abs(predicted_slope(result.structure.kernels, change) / slope - 1));
  }
  return {
      {"the strength's kernel with another strength's run", std::abs(predicted / exact - 1), 1e-10},
      {"rho, kappa and mu with differences", error, 1e-6}};
}

}  // namespace starsem::verification
