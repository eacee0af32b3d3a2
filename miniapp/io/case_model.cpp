// The mesh, its boundaries and its materials.
#include <fmt/core.h>

#include <limits>

#include "miniapp/io/case_sections.hpp"
#include "starsem/basis.hpp"

namespace starsem::io {
namespace {

constexpr std::size_t max_materials = 10'000;

mesh::Box read_box(const Section& section) {
  mesh::Box box;
  box.origin = point_of(section.get("origin", toml::array{0, 0, 0}));
  for (int axis = 0; axis < 3; ++axis) {
    box.size[axis] = section["size"].list(3)[axis].positive();
    box.elements[axis] = section["elements"].list(3)[axis].integer(1, max_elements_per_axis);
  }
  return box;
}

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

Material read_material(const Entry& entry) {
  const Section section(entry, {"density", "vp", "vs", "z_range"});
  if (section["vs"].number() == 0)
    section["vs"].refuse("0 means a fluid; only solids are supported");
  const double vp = section["vp"].positive();
  const double vs = section["vs"].positive();
  constexpr double far = std::numeric_limits<double>::infinity();
  Material material{waves::Medium::from_speeds(section["density"].positive(), vp, vs), -far, far};
  if (!(material.medium.kappa > 0)) {
    section["vs"].refuse(fmt::format(
        "{} is too large for vp = {}: the bulk modulus is not positive. Keep vs below {:.6g}", vs,
        vp, vp * std::sqrt(0.75)));
  }
  if (const std::optional<Entry> range = section.find("z_range")) {
    material.lowest_z = range->list(2)[0].number();
    material.highest_z = range->list(2)[1].number();
    if (material.lowest_z >= material.highest_z) range->refuse("put the lower z first (z is up)");
  }
  return material;
}

}  // namespace

void read_mesh(const Entry& mesh_entry, const Entry& boundary_entry, Case& input) {
  const Section section(mesh_entry, {"type", "degree", "origin", "size", "elements"});
  section.get("type", "box").choice({"box"});
  input.problem.degree = static_cast<int>(section.get("degree", 4).integer(1, max_degree));
  input.box = read_box(section);

  const Section boundary(boundary_entry, {"absorbing", "periodic"});
  input.box.periodic = read_periodic_axes(boundary.get("periodic", toml::array{}));
  for (const Entry& item : boundary.get("absorbing", toml::array{}).list()) {
    const int face = item.choice({mesh::box_faces.begin(), mesh::box_faces.end()});
    if (input.box.periodic[face / 2]) item.refuse(item.text() + " is periodic too; choose one");
    input.problem.absorbing.insert(face);
  }
  input.problem.mesh = std::make_shared<mesh::BoxMesh>(input.box);
}

void read_materials(const Entry& list, Case& input) {
  const std::vector<Entry> entries = list.list();
  if (entries.size() > max_materials) list.refuse(fmt::format("the limit is {}", max_materials));
  std::vector<Material> materials;
  materials.reserve(entries.size());
  for (const Entry& entry : entries) materials.push_back(read_material(entry));

  const mesh::GridIndex& grid = input.box.elements;
  std::vector<bool> is_used(materials.size());
  for (mesh::GlobalId layer = 0; layer < grid[2]; ++layer) {
    const double z = input.problem.mesh->element(layer * grid[0] * grid[1]).shape.centre.z;
    std::size_t count = materials.size();
    while (count > 0 && !materials[count - 1].holds(z)) --count;
    if (count == 0) {
      list.refuse(fmt::format(
          "none applies to the elements centred at z = {}; widen a z_range, or put first a "
          "material without one",
          z));
    }
    is_used[count - 1] = true;
  }
  for (std::size_t m = 0; m < materials.size(); ++m) {
    if (is_used[m]) continue;
    input.warnings.push_back(entries[m].place() +
                             ": applies to no element. An element takes the last material whose "
                             "z_range holds its centre.");
  }
  input.problem.model = layered_model(std::move(materials));
}

}  // namespace starsem::io
