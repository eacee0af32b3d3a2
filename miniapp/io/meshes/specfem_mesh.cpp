#include <algorithm>

#include "miniapp/io/meshes/mesh_files.hpp"
#include "miniapp/io/meshes/vertex_labels.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// Where SPECFEM3D's nodes of a hexahedron are in a mesh::Curve.
constexpr std::array<int, 27> specfem_places{0,  2,  8,  6,  18, 20, 26, 24, 1,  5,  7,  3,  9, 11,
                                             17, 15, 19, 23, 25, 21, 4,  10, 14, 16, 12, 22, 13};

using CellLabels = std::unordered_map<std::int64_t, std::int32_t>;

void read_nodes(const Path& path, VertexLabels& vertices) {
  TextFile file(path, max_data_bytes, ",");
  for (std::size_t count = file.require_count("nodes", 27 * mesh::max_listed_elements); count > 0;
       --count) {
    file.require_line(4, "a node's number, x, y and z");
    vertices.add(file, file.integer(0, 0, max_label),
                 {file.number(1), file.number(2), file.number(3)});
  }
  file.require_end("nodes");
}

/// All words of the line but the first.
std::vector<mesh::VertexId> nodes_on_line(const TextFile& file, const VertexLabels& vertices) {
  std::vector<mesh::VertexId> nodes;
  nodes.reserve(file.words().size());
  for (std::size_t i = 1; i < file.words().size(); ++i)
    nodes.push_back(vertices.find(file, file.integer(i, 0, max_label)));
  return nodes;
}

CellLabels read_cells(const VertexLabels& vertices, mesh::Listing& listing) {
  TextFile file(listing.origin, max_data_bytes, ",");
  CellLabels labels;
  std::size_t words = 0;
  for (std::size_t count = file.require_count("elements", mesh::max_listed_elements); count > 0;
       --count) {
    file.require_line(0, "an element");
    if (words == 0) words = file.words().size() > 9 ? 28 : 9;
    file.require_words(words, "an element's number and its 8 or 27 nodes");
    const std::int64_t label = file.integer(0, 0, max_label);
    if (!labels.emplace(label, static_cast<std::int32_t>(labels.size())).second)
      file.refuse(fmt::format("element {} is listed twice", label));
    listing.add_cell(label, nodes_on_line(file, vertices), specfem_places);
  }
  file.require_end("elements");
  return labels;
}

/// That of the line's first word. A file may list it once.
std::int32_t cell_on_line(const TextFile& file, const CellLabels& labels, std::vector<bool>& seen) {
  const auto cell = labels.find(file.integer(0, 0, max_label));
  if (cell == labels.end())
    file.refuse(fmt::format("mesh_file has no element {}", file.words()[0]));
  if (seen[cell->second]) file.refuse(fmt::format("element {} is listed twice", cell->first));
  seen[cell->second] = true;
  return cell->second;
}

void read_regions(const Path& path, const CellLabels& labels, mesh::Listing& listing) {
  TextFile file(path, max_data_bytes, ",");
  std::vector<bool> has_material(labels.size());
  while (file.next()) {
    file.require_words(2, "the numbers of an element and of its material");
    const std::int32_t cell = cell_on_line(file, labels, has_material);
    listing.regions[std::to_string(file.integer(1, -max_label, max_label))].push_back(cell);
  }
  if (const auto bare = std::find(has_material.begin(), has_material.end(), false);
      bare != has_material.end()) {
    throw InputError(fmt::format("{} has no material in {}; is that file cut short?",
                                 listing.describe(bare - has_material.begin()), path.string()));
  }
}

void read_pml_flags(const Path& path, const CellLabels& labels, mesh::Listing& listing) {
  constexpr std::array<std::string_view, 7> axes_of_flag{"x", "y", "z", "xy", "xz", "yz", "xyz"};
  if (!std::filesystem::exists(path)) return;
  TextFile file(path, max_data_bytes, ",");
  std::vector<bool> has_flag(labels.size());
  for (std::size_t count = file.require_count("elements", labels.size()); count > 0; --count) {
    file.require_line(2, "an element's number and its flag, from 1 to 7");
    const std::int32_t cell = cell_on_line(file, labels, has_flag);
    for (const char axis : axes_of_flag[file.integer(1, 1, 7) - 1])
      listing.regions[std::string(pml_regions[axis - 'x'])].push_back(cell);
  }
  file.require_end("elements");
}

mesh::Listing::Surface read_surface(const Path& path, const VertexLabels& vertices) {
  mesh::Listing::Surface surface{path.string(), {}};
  if (!std::filesystem::exists(path)) return surface;
  TextFile file(path, max_data_bytes, ",");
  for (std::size_t count = file.require_count("faces", mesh::max_listed_elements); count > 0;
       --count) {
    file.require_line(0, "a face");
    if (file.words().size() != 10)
      file.require_words(5, "an element's number and the 4 or 9 nodes of its face");
    const std::vector<mesh::VertexId> nodes = nodes_on_line(file, vertices);
    surface.quads.push_back(
        {file.integer(0, 0, max_label), {nodes[0], nodes[1], nodes[2], nodes[3]}});
  }
  file.require_end("faces");
  return surface;
}

/// Such a file would be skipped, and its faces would get another condition.
void refuse_misnamed(const Path& path, std::initializer_list<const char*> other_names) {
  for (const char* name : other_names) {
    if (std::filesystem::exists(path) || !std::filesystem::exists(path.parent_path() / name))
      continue;
    throw InputError(fmt::format("{}: a file of this name is not read; rename it to {}",
                                 (path.parent_path() / name).string(), path.filename().string()));
  }
}

}  // namespace

mesh::Listing read_specfem_mesh(const Path& folder) {
  mesh::Listing listing;
  listing.origin = (folder / "mesh_file").string();
  VertexLabels vertices(listing);
  read_nodes(folder / "nodes_coords_file", vertices);
  const CellLabels labels = read_cells(vertices, listing);
  read_regions(folder / "materials_file", labels, listing);
  read_pml_flags(folder / "absorbing_cpml_file", labels, listing);
  for (const std::string name : {"xmin", "xmax", "ymin", "ymax"}) {
    listing.surfaces[name] = read_surface(folder / ("absorbing_surface_file_" + name), vertices);
  }
  const Path bottom = folder / "absorbing_surface_file_bottom";
  const Path top = folder / "free_or_absorbing_surface_file_zmax";
  refuse_misnamed(bottom, {"absorbing_surface_file_zmin"});
  refuse_misnamed(
      top, {"free_surface_file", "absorbing_surface_file_zmax", "absorbing_surface_file_top"});
  listing.surfaces["zmin"] = read_surface(bottom, vertices);
  listing.surfaces["zmax"] = read_surface(top, vertices);
  return listing;
}

}  // namespace starsem::io
