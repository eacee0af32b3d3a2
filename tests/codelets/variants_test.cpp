#include <gmock/gmock.h>

#include "codelets/registry/builtin.hpp"
#include "codelets/shared/makeext.hpp"
#include "miniapp/driver/compare/trial_run.hpp"
#include "starsem/error.hpp"
#include "tests/on_device.hpp"

namespace starsem::codelets {
namespace {

STARSEM_DEVICE_SUITE(Variants);

/// Only such variants have code of their own for each degree.
bool loops_over_elements(const Variant& variant) {
  return variant.name != "reference" &&
         (variant.takes_curved || names_operation("force", variant.operation));
}

/// The element counts leave SIMD batches and blocks of GPU threads partly filled.
TEST_P(Variants, MatchTheFp64ReferenceOnRandomDeformedElements) {
  const runtime::Worker cpu = engine().runtime.workers(Device::cpu)[0];
  const Selection reference(builtin_variants(), {"reference"});
  for (const auto& [grid, degree] : {std::pair{mesh::GridIndex{7, 3, 3}, 4},
                                     {{1, 1, 1}, 4},
                                     {{3, 2, 2}, 1},
                                     {{3, 3, 2}, 2},
                                     {{3, 3, 2}, 3},
                                     {{3, 1, 1}, 5},
                                     {{3, 1, 1}, 6},
                                     {{2, 1, 1}, 7},
                                     {{2, 1, 1}, 8},
                                     {{2, 1, 1}, max_degree}}) {
    const TrialMesh mesh = compare::trial_mesh(grid, degree);
    for (const Variant& variant : builtin_variants().variants()) {
      if (!serves(variant, {variant.operation, GetParam(), variant.precision, degree})) continue;
      if (variant.name == "reference" && !trials().contains(variant.operation)) continue;
      if (degree != 1 && degree != 4 && degree != max_degree && !loops_over_elements(variant))
        continue;
      SCOPED_TRACE(variant.operation + " " + variant.name + " " + to_string(variant.precision));
      const Variant& exact =
          reference.pick({variant.operation, Device::cpu, Precision::fp64, degree});
      compare::TrialRun run(engine().graph(), engine().workers[0], variant, mesh);
      const compare::Results results = run.results();
      EXPECT_LT(
          compare::relative_difference(
              results, compare::TrialRun(engine().graph(), cpu, exact, mesh, &variant).results()),
          run.storage_tolerance() + (variant.precision == Precision::fp32 ? 3e-6 : 1e-14));
      EXPECT_TRUE(!variant.deterministic || run.results() == results);
      EXPECT_EQ(run.trespass(), "");
    }
  }
}

TEST(Trials, ExpectedValuesThatAreNotFiniteMatchNothing) {
  EXPECT_EQ(compare::relative_difference({{1, 2}}, {{1, std::nan("")}}), HUGE_VAL);
}

TEST(Makeext, ExtrapolatesAParabolaExactlyAndKeepsTheUnscaledValue) {
  double value = 9;  // t² at t = 3, 2 and 1
  double oldest = 1;
  extrapolate(Extrapolation<double>{3, -3, 1, 0.5}, value, 4.0, oldest);
  EXPECT_EQ(value, 0.5 * 16);
  EXPECT_EQ(oldest, 9);
}

TEST(Selection, PrefersTunedVariantsWhereTheyServe) {
  const Selection selection(builtin_variants());
  EXPECT_EQ(selection.pick({"force_elastic", Device::cpu, Precision::fp32, 4}).name, "tuned");
  EXPECT_EQ(selection.pick({"force_elastic", Device::cpu, Precision::fp64, 5, true}).name, "tuned");
  EXPECT_EQ(selection.pick({"add_ocean", Device::cpu, Precision::fp32, 4}).name, "reference");
}

TEST(Selection, LetsLaterChoicesWin) {
  const Selection selection(builtin_variants(), {"reference", "force=tuned"});
  EXPECT_EQ(selection.pick({"force_elastic", Device::cpu, Precision::fp32, 4}).name, "tuned");
  EXPECT_EQ(selection.pick({"update_solid", Device::cpu, Precision::fp32, 4}).name, "reference");
}

TEST(Selection, RefusesAChoiceThatDoesNotServe) {
  const Selection selection(builtin_variants(), {"force_acoustic=tensor"});
  const auto pick = [&] {
    selection.pick({"force_acoustic", Device::cpu, Precision::fp32, 4, true});
  };
  EXPECT_THAT(pick, testing::ThrowsMessage<InputError>(testing::HasSubstr("for curved elements")));
}

}  // namespace
}  // namespace starsem::codelets
