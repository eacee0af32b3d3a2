// What `starsem check` prints of a case of waves.
#pragma once

#include "miniapp/waves/run/simulation.hpp"
#include "starsem/settings.hpp"

namespace starsem::waves {

std::string describe(const io::Case& input, const Domain& domain, const Stepping& stepping,
                     Precision precision);

/// One rank's share of a run on so many. Any engine will do, and is asked for once that is planned.
std::string describe_share(const io::Case& input, const Settings& settings, int ranks,
                           const std::function<const runtime::Engine&()>& start_engine);

}  // namespace starsem::waves
