// The mesh and its boundaries.
#include <fmt/core.h>

#include "miniapp/io/case_sections.hpp"
#include "starsem/basis.hpp"

namespace starsem::io {
namespace {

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

}  // namespace

void read_mesh(const Entry& mesh_entry, const Entry& boundary_entry, Case& input) {
  const Section section(mesh_entry, {"type", "degree", "origin", "size", "elements"});
  section.get("type", "box").choice({"box"});
  input.problem.degree = static_cast<int>(section.get("degree", 4).integer(1, max_degree));
  input.box = read_box(section);

  const Section boundary(boundary_entry, {"absorbing", "rigid", "periodic"});
  input.box.periodic = read_periodic_axes(boundary.get("periodic", toml::array{}));
  const auto read_faces = [&](std::string_view key, std::set<int>& faces,
                              const std::set<int>& taken) {
    for (const Entry& item : boundary.get(key, toml::array{}).list()) {
      const int face = item.choice({mesh::box_faces.begin(), mesh::box_faces.end()});
      if (input.box.periodic[face / 2]) item.refuse(item.text() + " is periodic too; choose one");
      if (taken.contains(face)) item.refuse(item.text() + " is absorbing too; choose one");
      faces.insert(face);
    }
  };
  read_faces("absorbing", input.problem.absorbing, {});
  read_faces("rigid", input.problem.rigid, input.problem.absorbing);
  input.problem.mesh = std::make_shared<mesh::BoxMesh>(input.box);
}

void read_ocean(const Entry& entry, Case& input) {
  const Section section(entry, {"depth", "density"});
  constexpr int top = 5;
  const mesh::Element element =
      input.problem.mesh->element(input.problem.mesh->element_count() - 1);
  if (input.box.periodic[2] || input.problem.absorbing.contains(top) ||
      input.problem.rigid.contains(top) ||
      input.problem.model(element, element.shape.centre).kind() == waves::Kind::fluid) {
    section.refuse(
        "an ocean load needs a free face of solid at zmax; leave it out, or change that face");
  }
  const double mass = section["depth"].positive() * section.get("density", 1020.0).positive();
  input.problem.ocean = {{top}, [mass](const mesh::Point& /*position*/) { return mass; }};
}

}  // namespace starsem::io
