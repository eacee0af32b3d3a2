#include "miniapp/workloads/field_file.hpp"

#include "miniapp/io/files/hdf5.hpp"
#include "miniapp/io/files/xdmf.hpp"
#include "miniapp/io/folder/output_folder.hpp"

namespace starsem::workloads {
namespace {

constexpr int fields_format = 1;

using Role = Table::Role;

/// Short pieces that follow one another are written together.
void write_pieces(io::Hdf5File& file, const Table& table) {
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

/// XDMF has the same roles in the same order, but for `other`.
std::string index_text(const io::Path& path, const std::vector<Table>& tables) {
  io::XdmfGrid grid;
  for (const auto& [name, role, rows, columns, pieces] : tables) {
    if (role != Role::other)
      grid.push_back({name, static_cast<io::XdmfTable::Role>(role), rows, columns});
  }
  return io::xdmf_text(path, {grid});
}

}  // namespace

void write_fields(const runtime::World& world, const io::Path& path, Solver& solver) {
  using Mode = io::Hdf5File::Mode;
  world.on_root([&] {
    io::Hdf5File file(path, Mode::create);
    file.set_attribute("format", fields_format);
    file.set_real_attribute("time", solver.axis.at(solver.steps_done));
    file.flush();
  });
  std::vector<Table> tables;
  solver.tabulate([&](Table table) {
    world.in_turn([&] {
      io::Hdf5File file(path, Mode::modify);
      if (world.is_root() && table.role == Role::cells) {
        file.create_table<std::int64_t>(table.name, table.rows, table.columns);
      } else if (world.is_root()) {
        file.create_table<double>(table.name, table.rows, table.columns);
      }
      write_pieces(file, table);
      file.flush();
    });
    table.pieces.clear();
    tables.push_back(std::move(table));
  });
  world.on_root([&] { io::write_text(io::index_of(path), index_text(path, tables)); });
}

}  // namespace starsem::workloads
