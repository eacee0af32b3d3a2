// The checks of `starsem verify`, and other facts about whole simulations.
#include <numbers>

#include "miniapp/verify/fixtures.hpp"
#include "miniapp/waves/stability.hpp"
#include "starsem/error.hpp"
#include "tests/mesh/turned_mesh.hpp"
#include "tests/on_device.hpp"

namespace starsem::verification {
namespace {

STARSEM_DEVICE_SUITE(Physics);
STARSEM_DEVICE_SUITE(PhysicsOnAnyRanks);

void expect_passes(Findings (*check)(const runtime::Engine&), const runtime::Engine& engine) {
  const Findings findings = run_check({"", check}, engine);
  EXPECT_FALSE(findings.empty());
  for (const Finding& finding : findings)
    EXPECT_LE(finding.error, finding.tolerance) << finding.what;
}

TEST_P(Physics, APointForceGivesStokesSolution) { expect_passes(stokes, engine()); }
TEST_P(Physics, AbsorbingFacesReflectLittle) { expect_passes(reflection, engine()); }
TEST_P(Physics, EnergyBalancesWorkAndAbsorption) { expect_passes(energy, engine()); }
TEST_P(Physics, TheSchemesAreOfOrdersTwoAndThree) { expect_passes(order, engine()); }
TEST_P(Physics, KernelsAreTheMisfitsGradient) { expect_passes(gradient, engine()); }
TEST_P(Physics, HessiansAreSumsOverAccelerations) { expect_passes(hessian, engine()); }
TEST_P(Physics, ReplayChangesNoKernel) { expect_passes(replay, engine()); }

TEST_P(Physics, TheStabilityLimitIsSharp) {
  for (const Scheme scheme : {Scheme::newmark, Scheme::stormer3}) {
    const Solid<float> solid(engine(), small_problem(scheme));
    const double limit = waves::stability_limit(solid);
    EXPECT_NO_THROW(waves::run_forward(solid, {0, 0.99 * limit, 4000}));
    EXPECT_THROW(waves::run_forward(solid, {0, 1.02 * limit, 4000}), NumericalError);
  }
}

TEST_P(Physics, APressureReceiverReadsTheBulkModulusTimesTheCompression) {
  Problem problem = rock_box({2, 2, 2});
  problem.receivers = {{"XX.S1", {700, 1200, 900}}};
  const Solid<double> solid(engine(), problem);
  const auto squeeze = [](const Point& x) {
    return Point{-1e-6 * x.x + 3e-6 * x.y, 0, -2e-6 * x.z};
  };
  const auto result = waves::run_forward(solid, {0, 0.01, 1}, squeeze);
  EXPECT_NEAR(result.seismograms[0][0].pressure, 3e-6 * rock.kappa, 1e-6);
}

struct Outcome {
  Signal seismogram;
  waves::KernelValues norms;
};

Outcome gradient_run(runtime::Engine engine, const Problem& problem, int blocks) {
  engine.blocks = blocks;
  const TimeAxis axis{0.3, 0.01, 40};
  const Solid<double> solid(engine, problem);
  std::vector<waves::Trace> observed;
  observed.reserve(solid.subdomain().receivers.size());
  for (std::size_t r = 0; r < solid.subdomain().receivers.size(); ++r) {
    observed.push_back({r, 2, std::vector<double>(axis.steps)});
  }
  const waves::AdjointResult result =
      waves::run_adjoint(solid, axis, waves::waveform_misfit(observed),
                         {.plan = waves::ReplayPlan{axis.steps, 25, 1}});
  return {signal_at(solid, result.forward, axis, 0), result.kernels.norms()};
}

TEST_P(PhysicsOnAnyRanks, NeitherBlocksNorTheElementsOrientationChangeTheResult) {
  Problem problem = small_problem(Scheme::stormer3);
  const Outcome whole = gradient_run(engine(), problem, 1);
  problem.mesh =
      std::make_shared<mesh::TurnedMesh>(mesh::Box{{}, {3000, 3000, 3000}, {3, 3, 3}, {}});
  const Outcome cut = gradient_run(engine(), problem, 5);
  EXPECT_LT(relative_error(cut.seismogram, whole.seismogram), 1e-11);
  for (int k = 0; k < waves::kernel::count; ++k)
    EXPECT_NEAR(cut.norms[k] / whole.norms[k], 1, 1e-11);
}

}  // namespace
}  // namespace starsem::verification
