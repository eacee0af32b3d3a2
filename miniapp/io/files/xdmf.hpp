// The index by which ParaView and VTK read an HDF5 file.
#pragma once

#include <vector>

#include "miniapp/io/files/files.hpp"

namespace starsem::io {

struct XdmfTable {
  enum class Role : std::uint8_t { coordinates, cells, on_points, on_cells };

  std::string name;
  Role role;
  std::size_t rows, columns;
  int bytes = 8;         ///< of each number
  std::string suffix{};  ///< follows the name in the file, but not in a viewer
};

/// Cells have 3, 4 or 8 corners. Without any, the grid has the shape of the last table.
using XdmfGrid = std::vector<XdmfTable>;

/// Of one grid, or of a series with a grid for each of the times.
std::string xdmf_text(const Path& file, const std::vector<XdmfGrid>& grids,
                      const std::vector<double>& times = {});

}  // namespace starsem::io
