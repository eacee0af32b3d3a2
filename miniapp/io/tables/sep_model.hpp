// Models in the format of the Stanford Exploration Project: a text header for each binary cube.
#pragma once

#include "miniapp/io/tables/tomography.hpp"

namespace starsem::io {

/// From the header of vp, and from vs.H and rho.H beside it. The axes are x, y and −z.
Tomography read_sep_model(const Path& vp_header);

}  // namespace starsem::io
