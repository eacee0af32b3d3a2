#include "miniapp/workloads/field_file.hpp"

#include <fmt/format.h>

#include "miniapp/io/files/hdf5.hpp"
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

std::string data_item(const io::Path& path, const Table& table, bool is_matrix) {
  return fmt::format(
      R"(<DataItem Format="HDF" NumberType="{}" Precision="8" Dimensions="{}{}">{}:/{}</DataItem>)",
      table.role == Role::cells ? "Int" : "Float", table.rows,
      table.columns > 1 ? fmt::format("{} {}", is_matrix ? " 1" : "", table.columns) : "",
      path.filename().string(), table.name);
}

/// Without a table of cells, the fields have the shape of a structured grid.
std::string index_text(const io::Path& path, const std::vector<Table>& tables) {
  const bool is_structured = std::ranges::count(tables, Role::cells, &Table::role) == 0;
  std::string text;
  if (is_structured) {
    text = fmt::format("<Topology TopologyType=\"2DSMesh\" Dimensions=\"{} {}\"/>\n",
                       tables.back().rows, tables.back().columns);
  }
  for (const Table& table : tables) {
    const bool is_scalar = is_structured || table.columns == 1;
    const bool is_matrix = !is_scalar && table.columns != 3 && table.role != Role::cells;
    const std::string item = data_item(path, table, is_matrix);
    if (table.role == Role::coordinates) {
      text += "<Geometry GeometryType=\"XYZ\">" + item + "</Geometry>\n";
    } else if (table.role == Role::cells) {
      text += fmt::format("<Topology TopologyType=\"{}\" NumberOfElements=\"{}\">{}</Topology>\n",
                          table.columns == 3 ? "Triangle" : "Hexahedron", table.rows, item);
    } else if (table.role != Role::other) {
      const char* type = is_scalar ? "Scalar" : is_matrix ? "Matrix" : "Vector";
      text +=
          fmt::format("<Attribute Name=\"{}\" Center=\"{}\" AttributeType=\"{}\">{}</Attribute>\n",
                      table.name, table.role == Role::on_cells ? "Cell" : "Node", type, item);
    }
  }
  return "<?xml version=\"1.0\"?>\n<Xdmf Version=\"3.0\"><Domain><Grid Name=\"fields\">\n" + text +
         "</Grid></Domain></Xdmf>\n";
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
