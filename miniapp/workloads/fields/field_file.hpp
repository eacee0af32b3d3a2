#pragma once

#include "miniapp/io/files/files.hpp"
#include "miniapp/runtime/comm/world.hpp"
#include "miniapp/runtime/fields/archive.hpp"

namespace starsem::workloads {

/// One array of the results, and what a viewer is to make of it.
struct Table : runtime::Table {
  enum class Role : std::uint8_t { coordinates, cells, on_points, on_cells, other };

  Role role;
};

using TableSink = std::function<void(Table)>;

/// The tables that `tabulate` gives, in HDF5 with an XDMF index for ParaView. All ranks call it.
void write_fields(const runtime::World& world, const io::Path& path, double time,
                  const std::function<void(const TableSink&)>& tabulate);

}  // namespace starsem::workloads
