#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "miniapp/case/wavelet.hpp"
#include "miniapp/waves/adjoint/replay_plan.hpp"
#include "miniapp/waves/misfit/time_shift.hpp"
#include "miniapp/waves/model/attenuation.hpp"

namespace starsem::waves {
namespace {

/// Plays a plan on a state that is just the step's number.
void expect_reverses_every_step(const ReplayPlan& plan) {
  using Kind = ReplayAction::Kind;
  std::map<std::int64_t, std::int64_t> checkpoints;
  std::int64_t state = 0;
  std::int64_t unreversed = plan.steps;
  std::int64_t work = 0;
  for (const auto& [kind, slot, first, last] : replay_actions(plan)) {
    if (kind == Kind::save) checkpoints[slot] = state;
    if (kind == Kind::restore) state = checkpoints.at(slot);
    if (first == last) continue;
    ASSERT_EQ(std::exchange(state, last), first);
    work += last - first;
    if (kind != Kind::reverse) continue;
    ASSERT_LE(last - first, plan.segment_steps);
    ASSERT_EQ(std::exchange(unreversed, first), last);
  }
  EXPECT_EQ(unreversed, 0);
  EXPECT_LE(std::ssize(checkpoints), plan.checkpoints);
  EXPECT_LE(work, max_forward_passes * plan.steps);
}

TEST(ReplayPlan, ReversesEveryStepWithinItsMemory) {
  for (const std::int64_t steps : {1, 2, 17, 1000, 20000}) {
    const std::int64_t fewest = fewest_bytes(steps, {2, 4});
    EXPECT_FALSE(plan_replay(steps, fewest - 1, {2, 4}));
    for (const std::int64_t bytes : {fewest, fewest + 7, 10 * fewest, 3 * steps}) {
      const ReplayPlan plan = plan_replay(steps, bytes, {2, 4}).value_or(ReplayPlan{});
      ASSERT_EQ(plan.steps, steps);
      EXPECT_LE(plan.bytes({2, 4}), bytes);
      expect_reverses_every_step(plan);
    }
  }
}

TEST(Attenuation, FitsQAsWellAsItsSolidsAllow) {
  for (const auto& [solids, decades, bound] :
       {std::tuple{3, 1.75, 0.023}, {3, 2.0, 0.052}, {4, 3.0, 0.066}}) {
    const Attenuation attenuation({0.1, 0.1 * std::pow(10, decades), 1, solids}, 1.0 / 20);
    for (const double q : {20.0, 37.0, 100.0}) {
      for (const double realised : attenuation.realised_q(1 / q))
        EXPECT_NEAR(realised / q, 1, bound);
    }
  }
}

/// The values are those that SPECFEM3D 4.1.1 used for tests/data/attenuation.
TEST(Attenuation, StiffensTheModuliAsSpecfemDoes) {
  const Attenuation attenuation({0.05, 2}, 1.0 / 50);
  EXPECT_NEAR(attenuation.stiffening(1.0 / 50), 1.0271360, 3e-4);
  EXPECT_NEAR(attenuation.stiffening(1.0 / 200), 1.0067291, 1e-4);
}

TEST(TimeShift, FindsTheDelayOfAScaledCopyThatTheWindowCuts) {
  const TimeAxis axis{0, 0.01, 600};
  const std::vector<double> synthetic = sample({.delay = 2.5, .frequency = 1}, axis);
  std::vector<double> observed = sample({.delay = 2.137, .frequency = 1}, axis);
  for (double& value : observed) value *= 1e-7;
  std::vector<double> weights(axis.steps);
  std::fill(&weights[150], &weights[270], 1);
  EXPECT_NEAR(time_shift(synthetic, observed, weights).samples, 36.3, 0.01);
}

TEST(TimeShift, FindsTheDelayOfACopyThatTheRunCuts) {
  const TimeAxis axis{0, 0.01, 260};
  const TimeShift shift = time_shift(sample({.delay = 2.5, .frequency = 1}, axis),
                                     sample({.delay = 2.563, .frequency = 1}, axis),
                                     std::vector<double>(axis.steps, 1));
  EXPECT_NEAR(shift.samples, -6.3, 0.02);
}

TEST(TimeShift, IsNotDrawnToAStrongerArrivalNearTheWindow) {
  const TimeAxis axis{0, 0.01, 800};
  const std::vector<double> strong = sample({.delay = 5, .frequency = 1}, axis);
  std::vector<double> observed = sample({.delay = 2.1, .frequency = 1}, axis);
  for (std::size_t n = 0; n < observed.size(); ++n) observed[n] += 100 * strong[n];
  std::vector<double> weights(axis.steps);
  std::fill(&weights[50], &weights[350], 1);
  EXPECT_NEAR(time_shift(sample({.delay = 2, .frequency = 1}, axis), observed, weights).samples,
              -10, 0.01);
}

TEST(Wavelets, TheGaussianIsTheStepsDerivative) {
  const TimeAxis axis{0.2, 1e-4, 3};
  const auto step = sample({.type = Wavelet::Type::step, .half_duration = 0.7}, axis);
  const auto gaussian = sample({.type = Wavelet::Type::gaussian, .half_duration = 0.7}, axis);
  EXPECT_NEAR((step[2] - step[0]) / 2e-4, gaussian[1], 1e-7);
  EXPECT_NEAR(step[0], 0.5 * (1 + std::erf(1.628 * 0.2 / 0.7)), 1e-15);
}

TEST(Wavelets, AFileIsInterpolatedByCubicsAndHoldsItsLastValue) {
  const std::vector<TimedValue> series{{1, 1}, {2, 8}, {2.5, 15.625}, {4, 64}, {5, 125}};
  const Wavelet cube{.type = Wavelet::Type::file, .delay = 1, .samples = Samples(series)};
  const std::vector<double> values = sample(cube, {0.5, 1.5, 5});
  const std::vector<double> expected{0, 1, 15.625, 64, 125};
  for (int n = 0; n < 5; ++n) EXPECT_NEAR(values[n], expected[n], 1e-12);
  EXPECT_NEAR(sample(cube, {4.5, 1, 1})[0], 3.5 * 3.5 * 3.5, 1e-12);
}

}  // namespace
}  // namespace starsem::waves
