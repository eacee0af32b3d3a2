#pragma once

#include "miniapp/driver/compare/contest.hpp"

namespace starsem::driver {

/// What `--codelet auto` asks: it compares the variants on this rank's device, and names the
/// fastest correct one. It remembers its answers in the user's cache.
codelets::Selection::Tuner tuner(const Contest& contest);

}  // namespace starsem::driver
