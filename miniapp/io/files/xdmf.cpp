#include "miniapp/io/files/xdmf.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

namespace starsem::io {
namespace {

using Role = XdmfTable::Role;

pugi::xml_node add_element(pugi::xml_node parent, const char* name,
                           std::initializer_list<std::pair<const char*, std::string>> attributes) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) element.append_attribute(key) = value.c_str();
  return element;
}

void add_table(pugi::xml_node grid, const Path& file, const XdmfTable& table, bool is_structured) {
  const auto& [name, role, rows, columns, bytes, suffix] = table;
  std::vector shape{rows};
  if (columns > 1) shape.push_back(columns);
  pugi::xml_node owner;
  if (role == Role::coordinates) {
    owner = add_element(grid, "Geometry", {{"GeometryType", "XYZ"}});
  } else if (role == Role::cells) {
    const char* type = columns == 3 ? "Triangle" : columns == 4 ? "Quadrilateral" : "Hexahedron";
    owner = add_element(grid, "Topology",
                        {{"TopologyType", type}, {"NumberOfElements", fmt::to_string(rows)}});
  } else {
    const std::string type = is_structured || columns == 1 ? "Scalar"
                             : columns == 3                ? "Vector"
                                                           : "Matrix";
    if (type == "Matrix") shape = {rows, 1, columns};
    const char* centre = role == Role::on_cells ? "Cell" : "Node";
    owner = add_element(grid, "Attribute",
                        {{"Name", name}, {"Center", centre}, {"AttributeType", type}});
  }
  const pugi::xml_node item = add_element(owner, "DataItem",
                                          {{"Format", "HDF"},
                                           {"NumberType", role == Role::cells ? "Int" : "Float"},
                                           {"Precision", fmt::to_string(bytes)},
                                           {"Dimensions", fmt::to_string(fmt::join(shape, " "))}});
  item.text() = fmt::format("{}:/{}{}", file.filename().string(), name, suffix).c_str();
}

void add_tables(pugi::xml_node grid, const Path& file, const XdmfGrid& tables) {
  const bool is_structured = std::ranges::count(tables, Role::cells, &XdmfTable::role) == 0;
  if (is_structured && !tables.empty()) {
    const std::string shape = fmt::format("{} {}", tables.back().rows, tables.back().columns);
    add_element(grid, "Topology", {{"TopologyType", "2DSMesh"}, {"Dimensions", shape}});
  }
  for (const XdmfTable& table : tables) add_table(grid, file, table, is_structured);
}

}  // namespace

std::string xdmf_text(const Path& file, const std::vector<XdmfGrid>& grids,
                      const std::vector<double>& times) {
  pugi::xml_document document;
  const pugi::xml_node domain =
      add_element(document, "Xdmf", {{"Version", "3.0"}}).append_child("Domain");
  pugi::xml_node whole = add_element(domain, "Grid", {{"Name", file.stem()}});
  if (times.empty()) {
    add_tables(whole, file, grids.front());
  } else {
    whole.append_attribute("GridType") = "Collection";
    whole.append_attribute("CollectionType") = "Temporal";
  }
  for (std::size_t i = 0; i < times.size(); ++i) {
    const pugi::xml_node grid = whole.append_child("Grid");
    add_element(grid, "Time", {{"Value", fmt::format("{:.9g}", times[i])}});
    add_tables(grid, file, grids[i]);
  }
  std::ostringstream text;
  document.save(text, " ");
  return text.str();
}

}  // namespace starsem::io
