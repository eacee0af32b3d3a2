#pragma once

#include "miniapp/io/files/files.hpp"
#include "miniapp/workloads/solver.hpp"

namespace starsem::workloads {

/// The solver's tables in HDF5, with an XDMF index for ParaView. All ranks call it.
void write_fields(const runtime::World& world, const io::Path& path, Solver& solver);

}  // namespace starsem::workloads
