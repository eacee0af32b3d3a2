// The mesh and its boundaries.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "mesh/generators/levels.hpp"
#include "miniapp/io/meshes/mesher_files.hpp"
#include "miniapp/waves/boundaries/registry.hpp"
#include "miniapp/waves/boundaries/standard.hpp"
#include "miniapp/waves/input/medium/layers.hpp"
#include "miniapp/waves/input/medium/pml.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// The list names axes, or both faces of an axis.
std::array<bool, 3> read_periodic_axes(const Entry& list) {
  Words names(mesh::box_faces.begin(), mesh::box_faces.end());
  names.insert(names.end(), {"x", "y", "z"});
  std::set<int> named;
  for (const Entry& item : list.list()) named.insert(item.choice(names));

  std::array<bool, 3> periodic{};
  for (int axis = 0; axis < 3; ++axis) {
    const int low_face = 2 * axis;
    if (named.contains(low_face) != named.contains(low_face + 1)) {
      list.refuse(fmt::format("name both {0}min and {0}max, or the axis \"{0}\"", names[6 + axis]));
    }
    periodic[axis] = named.contains(low_face) || named.contains(6 + axis);
  }
  return periodic;
}

/// On a square metre. As in SPECFEM3D, the first 10 m below a sea level count as dry.
std::function<double(const mesh::Point&)> read_water_mass(const Section& ocean) {
  const double density = ocean.get("density", water_density).positive();
  if (ocean.has_first_of("depth", "level"))
    return [mass = density * ocean["depth"].positive()](const mesh::Point& /*x*/) { return mass; };
  return [density, level = ocean["level"].number()](const mesh::Point& x) {
    return level - x.z > 10 ? density * (level - x.z) : 0;
  };
}

/// Returns a number for the condition of each boundary: 0 if it is free.
std::vector<int> read_conditions(const Section& root, const Section& boundary, const Words& names,
                                 Reading& input) {
  std::vector<const char*> conditions{"free", "periodic"};
  input.boundary_names.assign(names.begin(), names.end());
  std::vector<int> of_boundary(names.size());
  for (int face = 0; face < 6; ++face) {
    if (input.box.periodic[face / 2]) of_boundary[face] = 1;
  }
  const auto faces_of = [&](const Entry& list) {
    const int condition = static_cast<int>(conditions.size()) - 1;
    std::set<int> faces;
    for (const Entry& item : list.list()) {
      const int face = item.choice(names);
      if (const int before = std::exchange(of_boundary[face], condition);
          before != 0 && before != condition) {
        item.refuse(fmt::format("{} is {} too; choose one", item.text(), conditions[before]));
      }
      faces.insert(face);
    }
    return faces;
  };
  std::vector<waves::Boundary>& all = input.problem.boundaries;
  for (const auto& [key, type] : waves::boundary_types()) {
    if (type.is_list) boundary.get(key, toml::array{});
    conditions.push_back(type.words);
    if (boundary.find(key)) all.push_back(type.read(boundary[key], faces_of));
  }
  if (const std::optional<Entry> entry = root.find("ocean")) {
    const Section ocean(*entry, {"depth", "level", "density", "faces"});
    conditions.push_back("under the ocean");
    const std::set<int> faces = faces_of(ocean.get("faces", toml::array{"zmax"}));
    all.push_back(waves::ocean(faces, read_water_mass(ocean)));
  }
  std::erase_if(all, [](const waves::Boundary& own) { return own.faces.empty(); });
  return of_boundary;
}

/// A face keeps one name, so those that the noise is on count as a condition, which wins it.
void mark_noise_faces(const Section& root, const std::vector<std::string>& names,
                      std::vector<int>& conditions) {
  const toml::array* faces = root.table()["noise"]["faces"].as_array();
  if (faces == nullptr) return;
  for (const toml::node& face : *faces) {
    const std::size_t named =
        std::ranges::find(names, face.value_or(std::string())) - names.begin();
    if (named < names.size() && conditions[named] == 0) conditions[named] = -1;
  }
}

void require_joined(const MeshFile& file) {
  const std::string crack = file.find_crack();
  if (crack.empty()) return;
  throw InputError(
      crack +
      " without sharing its nodes, so no wave would cross there. Mesh the parts together, "
      "face to face (in Gmsh, with BooleanFragments or Coherence); or if the crack is meant, set "
      "mesh.cracks = true");
}

/// Each rank looks at a share of its elements one by one.
MeshFile generate(mesh::LayeredBox plan, const Section& section, Reading& input) {
  const auto mesh = std::make_shared<mesh::LayeredMesh>(std::move(plan));
  const mesh::IdRange own = input.readers.share_of(mesh->element_count());
  if (std::cmp_greater(own.size(), mesh::max_listed_elements)) {
    section.refuse(
        fmt::format("has {} elements, and the limit is {} for each rank; take more ranks",
                    mesh->element_count(), mesh::max_listed_elements));
  }
  mesh->require_upright(own);
  input.problem.mesh = input.listed = input.layered = mesh;
  CornerHeights heights = [mesh](mesh::GlobalId id) { return mesh->heights_over(id); };
  return {mesh, [] { return std::string(); }, [heights] { return heights; }};
}

void read_listed_mesh(const Section& root, const Section& section, const Section& boundary,
                      Reading& input) {
  const Path path = input.path_at(section, "path");
  const bool is_gmsh = section["type"].text() == "gmsh";
  const MeshFile file = !is_gmsh && has_mesher_files(path)
                            ? generate(read_mesher_files(path), section, input)
                            : open_mesh(path, is_gmsh ? SourceKind::gmsh : SourceKind::specfem);
  if (!is_gmsh) {
    section.get("tomography", "DATA/tomo_files");
    input.specfem_folders = {is_hdf5(path) ? path.parent_path() : path,
                             input.path_at(section, "tomography")};
  }
  const Entry periodic = boundary.get("periodic", toml::array{});
  if (!periodic.list().empty()) periodic.refuse("only a box can be periodic");
  const std::vector<std::string> names = file.mesh->surfaces().boundary_names();
  std::vector<int> conditions =
      read_conditions(root, boundary, {names.begin(), names.end()}, input);
  mark_noise_faces(root, names, conditions);
  file.mesh->set_conditions(conditions);
  input.problem.mesh = input.listed = file.mesh;
  input.find_heights = file.find_heights;
  input.forgetters.push_back(file.forget);
  if (const auto cracks = section.find("cracks"); !cracks || !cracks->is_true())
    require_joined(file);
}

void read_box_mesh(const Section& root, const Section& section, const Section& boundary,
                   Reading& input) {
  if (section.find("frequency")) size_for_frequency(root, section, input);
  mesh::Box& box = input.box = read_box(section);
  std::vector<mesh::GlobalId> coarsenings = read_layers(root, section, box);
  box.periodic = read_periodic_axes(boundary.get("periodic", toml::array{}));
  read_conditions(root, boundary, {mesh::box_faces.begin(), mesh::box_faces.end()}, input);
  read_relief(section, input);
  add_pml_to_box(root, coarsenings, input);
  if (coarsenings.empty()) {
    input.problem.mesh = std::make_shared<mesh::BoxMesh>(box, input.relief);
    return;
  }
  if (std::ranges::count(box.periodic, true) > 0)
    section["coarsen_below"].refuse("a box that coarsens cannot be periodic");
  if (box.elements[0] * box.elements[1] > mesh::max_relief_columns) {
    section["coarsen_below"].refuse(
        fmt::format("the limit is {} columns of elements", mesh::max_relief_columns));
  }
  generate({input.problem.origin, box, input.relief, coarsenings}, section, input);
}

}  // namespace

void read_mesh(const Section& root, Reading& input) {
  const Words box_keys{"type",   "degree",   "utm_zone",      "origin",
                       "size",   "elements", "topography",    "interfaces",
                       "levels", "layers",   "coarsen_below", "frequency"};
  const Words gmsh_keys{"type", "degree", "utm_zone", "path", "cracks"};
  const Words specfem_keys{"type", "degree", "utm_zone", "path", "cracks", "tomography"};
  const Words globe_keys{"type", "degree", "elements"};
  Words all = box_keys;
  all.insert(all.end(), {"path", "cracks", "tomography"});
  const int type =
      Section(root["mesh"], all).get("type", "box").choice({"box", "gmsh", "specfem", "globe"});
  const Section section(root["mesh"],
                        std::array{box_keys, gmsh_keys, specfem_keys, globe_keys}[type]);
  input.problem.degree = static_cast<int>(section.get("degree", 4).integer(1, max_degree));
  if (type == 3) return read_globe(root, section, input);
  if (const auto globe = root.find("globe")) globe->refuse("needs mesh.type = \"globe\"");
  if (const std::optional<Entry> zone = section.find("utm_zone")) {
    input.utm_zone = static_cast<int>(zone->integer(-60, 60));
    if (input.utm_zone == 0) zone->refuse("must be from 1 to 60, or negative in the south");
  }
  Words conditions{"periodic"};
  for (const auto& [key, condition] : waves::boundary_types()) conditions.push_back(key);
  const Section boundary(root.get("boundary", toml::table{}), conditions);
  if (type != 0) return read_listed_mesh(root, section, boundary, input);
  read_box_mesh(root, section, boundary, input);
}

}  // namespace starsem::io
