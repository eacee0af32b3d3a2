#pragma once

#include "miniapp/io/files/hdf5.hpp"
#include "miniapp/runtime/fields/archive.hpp"

namespace starsem::workloads {

/// Short pieces that follow one another are written together.
inline void write_pieces(io::Hdf5File& file, const runtime::Table& table) {
  for (auto piece = table.pieces.begin(); piece != table.pieces.end();) {
    const std::size_t first = piece->first;
    std::vector<double> values;
    while (piece != table.pieces.end() && piece->first == first + values.size() / table.columns &&
           values.size() < 1'000'000) {
      values.insert(values.end(), piece->second.begin(), piece->second.end());
      ++piece;
    }
    file.write_rows<double>(table.name, first, values);
  }
}

}  // namespace starsem::workloads
