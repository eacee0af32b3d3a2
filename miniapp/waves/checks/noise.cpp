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
  const Scene<double> body(fp64, problem);
  const Simulate correlate = [&](const Scene<double>& of) {
    waves::NoiseRun<double> run(of.over(axis));
    run_to_end(fp64, run);
    return run.seismograms();
  };
  const std::vector<waves::Trace> residuals = traces_of(correlate(body), {0, 1, 2});
  const waves::Misfit misfit = waves::linear_misfit(residuals);
  waves::NoiseRun<double> run(body.over(axis), misfit,
                              {.plan = waves::ReplayPlan{axis.steps, 70, 3}});
  run_to_end(fp64, run);
  const waves::Kernels kernels = run.result().kernels;

  Problem other = problem;
  other.noise.strength = [](const Point& x) { return 1 + std::cos(x.y / 500); };
  const double exact =
      waves::total_misfit(body.survey, misfit(correlate(Scene<double>(fp64, other)), axis));
  const double predicted = run.strength().integrate(
      [&](const Point& x, double kernel) { return kernel * other.noise.strength(x); });

  double error = 0;
  for (const auto parameter : {waves::kernel::rho, waves::kernel::kappa, waves::kernel::mu}) {
    const Change change{waves::Matter::solid, parameter};
    const double slope = measured_slopes(fp64, problem, axis, {misfit}, change, correlate)[0];
    error = worse(error, std::abs(predicted_slope(kernels, change) / slope - 1));
  }
  return {
      {"the strength's kernel with another strength's run", std::abs(predicted / exact - 1), 1e-10},
      {"rho, kappa and mu with differences", error, 1e-6}};
}

}  // namespace starsem::verification
