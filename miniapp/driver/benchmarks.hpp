// The cases of the benchmarks of waves. Those of the other workloads are in workloads/.
#pragma once

#include "miniapp/waves/input/case.hpp"

namespace starsem::driver {

inline const std::vector<std::string_view> benchmark_names{"elastic", "attenuation", "acoustic",
                                                           "adjoint", "globe"};

/// Each override is the argument of a `--set`.
io::Case benchmark_case(std::string_view name, const mesh::GridIndex& grid, int steps,
                        const std::vector<std::string>& overrides);

}  // namespace starsem::driver
