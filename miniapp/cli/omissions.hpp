#pragma once

#include "miniapp/cli/console.hpp"
#include "miniapp/waves/input/case.hpp"
#include "miniapp/waves/misfit/misfit.hpp"

namespace starsem::cli {

/// Names the windows that a misfit has left out, or refuses if those are all `windows` of them. All
/// ranks call it.
void report_omissions(const Console& console, const io::Case& input, const waves::Survey& survey,
                      const std::vector<waves::Omission>& omissions, std::size_t windows);

}  // namespace starsem::cli
