// The checks of `starsem verify`, and other facts about whole simulations.

#include "miniapp/transport/time_weights.hpp"
#include "miniapp/waves/checks/fixtures.hpp"
#include "miniapp/waves/stepping/stability.hpp"
#include "starsem/error.hpp"
#include "tests/mesh/turned_mesh.hpp"
#include "tests/on_device.hpp"

namespace starsem::verification {
namespace {

STARSEM_DEVICE_SUITE(Physics);
STARSEM_DEVICE_SUITE(PhysicsOnAnyRanks);

void expect_passes(std::string_view name, const runtime::Engine& engine) {
  const std::vector<Check> checks = all_checks();
  const auto check = std::ranges::find(checks, name, &Check::name);
  ASSERT_NE(check, checks.end());
  const Findings findings = run_check(*check, engine);
  EXPECT_FALSE(findings.empty());
  for (const Finding& finding : findings)
    EXPECT_LE(finding.error, finding.tolerance) << finding.what;
}

TEST_P(Physics, APointForceGivesStokesSolution) { expect_passes("stokes", engine()); }
TEST_P(Physics, AbsorbingFacesReflectLittle) { expect_passes("reflection", engine()); }
TEST_P(Physics, APmlEchoesLittleAtAnyAngle) { expect_passes("pml-echo", engine()); }
TEST_P(Physics, KernelsWithinAPmlAreTheGradient) { expect_passes("pml-gradient", engine()); }
TEST_P(Physics, SoundCrossesTheSeaFloorAndSpreadsAsItShould) { expect_passes("fluid", engine()); }
TEST_P(Physics, AnisotropicWavesHaveChristoffelsFrequencies) {
  expect_passes("anisotropy", engine());
}
TEST_P(Physics, WavesDecayAndDisperseAsTheirSolidsDo) { expect_passes("attenuation", engine()); }
TEST_P(Physics, LoadedRigidAndFreeFacesGiveTheirModes) { expect_passes("surfaces", engine()); }
TEST_P(Physics, KernelsOfAllMediaTogetherAreTheGradient) {
  expect_passes("marine-gradient", engine());
}
TEST_P(Physics, TheTraveltimeKernelIsTheDelaysGradient) { expect_passes("traveltime", engine()); }
TEST_P(Physics, StrainAndItsKernelsObeyTheirIdentities) { expect_passes("strain", engine()); }
TEST_P(Physics, HalvesChangeTheResultALittle) { expect_passes("storage", engine()); }
TEST_P(Physics, EnergyBalancesWorkAndAbsorption) { expect_passes("energy", engine()); }
TEST_P(Physics, TheSchemesAreOfOrdersTwoAndThree) { expect_passes("order", engine()); }
TEST_P(PhysicsOnAnyRanks, LocalStepsAreOfOrderTwoAndKeepTheEnergy) {
  engine().workers.resize(1);  // Several would mostly wait for each other's small tasks.
  expect_passes("lts-order", engine());
}
TEST_P(Physics, KernelsUnderLocalStepsAreTheGradient) {
  engine().workers.resize(1);
  expect_passes("lts-gradient", engine());
}
TEST_P(Physics, KernelsAreTheMisfitsGradient) { expect_passes("gradient", engine()); }
TEST_P(Physics, HessiansAreSumsOverAccelerations) { expect_passes("hessian", engine()); }
TEST_P(Physics, ReplayChangesNoKernel) { expect_passes("replay", engine()); }

TEST_P(Physics, TransportHasTheOrdersOfBdfAndExt) {
  engine().blocks = 2;
  expect_passes("transport", engine());
}
TEST_P(Physics, DriftingVorticesDecayAsTheyShould) {
  engine().blocks = 2;
  expect_passes("flow", engine());
}
TEST_P(Physics, StaggeredDifferencesGiveExactWaves) { expect_passes("fd2d", engine()); }
TEST_P(Physics, ScaledHalvesKeepTheTraces) { expect_passes("fd2d-halves", engine()); }
TEST_P(Physics, TheLaplacianOnTrianglesIsSymmetricAndConverges) { expect_passes("icon", engine()); }

TEST(TimeWeights, AreThoseOfLagrangeForUnevenSteps) {
  const auto expect_near = [](const auto& got, const std::vector<double>& expected) {
    for (std::size_t j = 0; j < got.size(); ++j) EXPECT_NEAR(got[j], expected[j], 1e-14);
  };
  using namespace starsem::transport;
  expect_near(extrapolation_weights(3, {0.5, 1, 2}), {7.0 / 4, -7.0 / 8, 1.0 / 8});
  expect_near(difference_weights(3, {0.5, 1, 2}), {31.0 / 21, -7.0 / 4, 7.0 / 24, -1.0 / 56});
  expect_near(difference_weights(2, {1, 1, 1}), {1.5, -2, 0.5, 0});
  expect_near(modified_weights({1, 1, 1}), {8.0 / 3, -7.0 / 3, 2.0 / 3});
}

TEST_P(Physics, RotationSplitsAndRaisesFrequencies) { expect_passes("rotation", engine()); }
TEST_P(Physics, ASphereRingsAtItsFrequenciesWithAndWithoutGravity) {
  expect_passes("sphere", engine());
}
TEST_P(Physics, KernelsOfAGlobeWithItsCoreAreTheGradient) {
  expect_passes("globe-gradient", engine());
}
TEST_P(Physics, KernelsOfNoiseAreTheGradient) { expect_passes("noise", engine()); }

TEST_P(Physics, TheStabilityLimitIsSharp) {
  for (const Scheme scheme : {Scheme::newmark, Scheme::stormer3}) {
    const Scene<float> body(engine(), small_problem(scheme));
    const double limit = waves::stability_limit(body.body);
    EXPECT_NO_THROW(waves::run_forward(body.over({0, 0.99 * limit, 4000})));
    EXPECT_THROW(waves::run_forward(body.over({0, 1.02 * limit, 4000})), NumericalError);
  }
}

TEST_P(Physics, APressureReceiverReadsTheBulkModulusTimesTheCompression) {
  Problem problem = rock_box({2, 2, 2});
  problem.receivers = {{"XX.S1", {700, 1200, 900}}};
  const Scene<double> body(engine(), problem);
  const auto squeeze = [](const Point& x) {
    return Point{-1e-6 * x.x + 3e-6 * x.y, 0, -2e-6 * x.z};
  };
  const auto result = waves::run_forward(body.over({0, 0.01, 1}), {squeeze});
  EXPECT_NEAR(result[0][0].pressure, 3e-6 * rock.kappa, 1e-6);
}

/// The solid is lighter than the water that it moves.
TEST_P(Physics, TheStabilityLimitIsSharpWhereCouplingLowersIt) {
  Problem problem = marine_problem();
  problem.boundaries = {};
  problem.model = [](const mesh::Element& element, const Point&) {
    return element.shape.centre.z > 2000 ? water : waves::Medium::from_speeds(400, 1500, 800);
  };
  const Scene<float> body(engine(), problem);
  const double limit = waves::stability_limit(body.body);
  EXPECT_NO_THROW(waves::run_forward(body.over({0, 0.99 * limit, 4000})));
  EXPECT_THROW(waves::run_forward(body.over({0, 1.02 * limit, 4000})), NumericalError);
}

struct Outcome {
  Signal seismogram;
  waves::KernelValues norms;
};

Outcome gradient_run(runtime::Engine engine, const Problem& problem, int blocks) {
  engine.blocks = blocks;
  const TimeAxis axis{0.3, 0.01, 40};
  const Scene<double> body(engine, problem);
  std::vector<waves::Trace> observed;
  observed.reserve(body.survey.receivers.size());
  for (std::size_t r = 0; r < body.survey.receivers.size(); ++r) {
    observed.push_back({r, 2, std::vector<double>(axis.steps)});
  }
  const waves::AdjointResult result =
      waves::run_adjoint(body.over(axis), waves::waveform_misfit(observed),
                         {.plan = waves::ReplayPlan{axis.steps, 25, 1}});
  return {signal_at(body, result.seismograms, axis, 0), result.kernels.norms()};
}

TEST_P(PhysicsOnAnyRanks, NeitherBlocksNorTheElementsOrientationChangeTheResult) {
  Problem problem = small_problem(Scheme::stormer3);
  const Outcome whole = gradient_run(engine(), problem, 1);
  problem.mesh =
      std::make_shared<mesh::TurnedMesh>(mesh::Box{{}, {3000, 3000, 3000}, {3, 3, 3}, {}});
  const Outcome cut = gradient_run(engine(), problem, 5);
  EXPECT_LT(relative_error(cut.seismogram, whole.seismogram), 1e-11);
  for (int k = 0; k < waves::kernel::c11; ++k) EXPECT_NEAR(cut.norms[k] / whole.norms[k], 1, 1e-11);
}

/// With a block for each element, every interface is a block's face, and most blocks that hold the
/// water's nodes have no water.
TEST_P(PhysicsOnAnyRanks, InterfacesAndOceansMayLieOnTheFacesOfBlocks) {
  Problem problem = marine_problem(Scheme::stormer3);
  problem.boundaries = {waves::absorbing({0, 2}), waves::rigid({1}),
                        waves::ocean({4}, [](const Point& x) { return 1e5 + 100 * x.x; })};
  const Outcome whole = gradient_run(engine(), problem, 1);
  for (const int blocks : {5, 27}) {
    const Outcome cut = gradient_run(engine(), problem, blocks);
    EXPECT_LT(relative_error(cut.seismogram, whole.seismogram), 1e-11);
    for (int k = 0; k < waves::kernel::count; ++k)
      EXPECT_NEAR(cut.norms[k] / whole.norms[k], 1, 1e-11);
  }
}

}  // namespace
}  // namespace starsem::verification
