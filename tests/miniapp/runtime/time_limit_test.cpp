#include "miniapp/runtime/graph/time_limit.hpp"

#include <gmock/gmock.h>

namespace starsem::runtime {
namespace {

constexpr double whole_day = 86400;

/// The whole seconds that are left when a run that cannot finish is stopped.
double lead_of(const TimeLimit& limit) {
  int elapsed = 0;
  while (limit.pause(elapsed, elapsed, 9 * whole_day) != Pause::stop) ++elapsed;
  return limit.end - elapsed;
}

TEST(TimeLimit, TheLeadGrowsByTenSecondsForEachGigabyte) {
  EXPECT_EQ(lead_of({whole_day, 0, false}), 60);
  EXPECT_EQ(lead_of({whole_day, 1e9, false}), 70);
  EXPECT_EQ(lead_of({whole_day, 1e12, false}), 10060);
}

TEST(TimeLimit, AQuarterOfAJobIsKeptForSteps) { EXPECT_EQ(lead_of({1000, 1e12, false}), 750); }

TEST(TimeLimit, ARunThatWillFinishGoesOnUnlessItsResultsAreLargeToo) {
  EXPECT_EQ((TimeLimit{1000, 1e12, false}.pause(500, 0, 300)), Pause::none);
  EXPECT_EQ((TimeLimit{1000, 1e12, false}.pause(500, 0, 480)), Pause::stop);
  EXPECT_EQ((TimeLimit{1000, 1e12, true}.pause(500, 0, 300)), Pause::stop);
}

TEST(TimeLimit, TheStateIsSavedHourlyUnlessThatTakesATenthOfTheTime) {
  EXPECT_EQ((TimeLimit{whole_day, 1e9, false}.pause(9000, 5500, 100)), Pause::none);
  EXPECT_EQ((TimeLimit{whole_day, 1e9, false}.pause(9000, 5300, 100)), Pause::save);
  EXPECT_EQ((TimeLimit{whole_day, 1e11, false}.pause(12000, 3000, 100)), Pause::none);
  EXPECT_EQ((TimeLimit{whole_day, 1e11, false}.pause(12000, 1000, 100)), Pause::save);
}

}  // namespace
}  // namespace starsem::runtime
