#pragma once

#include <gtest/gtest.h>

#include "miniapp/runtime/machine/engine.hpp"

namespace starsem {

/// Runs a test on CPU workers, and again on a GPU if there is one.
/// Suites with "AnyRanks" in their names also run on two and three MPI ranks.
class OnDevice : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override;

  runtime::Engine& engine() { return *engine_; }

 private:
  std::unique_ptr<runtime::Engine> engine_;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define STARSEM_DEVICE_SUITE(Suite)                       \
  using Suite = OnDevice;                                 \
  INSTANTIATE_TEST_SUITE_P(                               \
      , Suite, testing::Values(Device::cpu, Device::gpu), \
      [](const auto& test) { return test.param == Device::cpu ? "cpu" : "gpu"; })

// NOLINTEND(bugprone-macro-parentheses)

}  // namespace starsem
