#pragma once

#include "miniapp/io/files/files.hpp"
#include "miniapp/waves/model/problem.hpp"

namespace starsem::io {

/// From an HDF5 file with the datasets `density`, `vp` and `vs`, and the rows of kernels.h5.
/// Throws InputError unless it fits the problem's mesh and degree.
waves::Model read_model_file(const Path& path, const waves::Problem& problem);

}  // namespace starsem::io
