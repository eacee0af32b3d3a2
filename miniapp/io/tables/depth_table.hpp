// Radial models as TauP keeps them: .nd and .tvel files.
#pragma once

#include <vector>

#include "miniapp/io/files/files.hpp"

namespace starsem::io {

/// In SI units. The two 1/Q are 0 in a fluid, and unless they are given and wanted.
struct DepthRow {
  double depth, vp, vs, density, loss_p, loss_s;
};

/// The rows of each layer, from the surface down to the centre. A layer ends where a depth is
/// repeated, has at least two rows, and is all solid or all fluid.
std::vector<std::vector<DepthRow>> read_depth_table(const Path& path, bool wants_q);

}  // namespace starsem::io
