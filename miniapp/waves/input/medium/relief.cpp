// The topography and the interfaces that move a box's levels.
#include <fmt/format.h>

#include <algorithm>

#include "mesh/generators/levels.hpp"
#include "miniapp/io/tables/grids.hpp"
#include "miniapp/waves/input/medium/layers.hpp"

namespace starsem::io {
namespace {

mesh::Elevation read_elevation(const Section& section, std::string_view key, const Reading& input) {
  Grid grid = read_elevations(input.path_at(section, key));
  if (!grid.covers({input.box.origin, input.box.origin + input.box.size})) {
    section[key].refuse(fmt::format(
        "covers x {} to {} and y {} to {}, which is not the whole box; its columns are x, y and z "
        "in metres",
        grid.bounds.low.x, grid.bounds.high.x, grid.bounds.low.y, grid.bounds.high.y));
  }
  return [grid = std::move(grid)](const mesh::Point& x) { return grid.at(x)[0]; };
}

void require_order(const mesh::Relief& relief, const Section& section, mesh::Box& box) {
  if (box.elements[0] * box.elements[1] > mesh::max_relief_columns) {
    section.refuse(
        fmt::format("with relief, the limit is {} columns of elements", mesh::max_relief_columns));
  }
  const std::optional<mesh::Crossing> crossing = mesh::fit_relief(relief, box);
  if (!crossing) return;
  const auto& [x, above] = *crossing;
  const auto below = std::prev(above);
  section.refuse(fmt::format(
      "at ({}, {}) the level of z = {} is at {}, which is not above that of z = {}, at {}; "
      "layers must keep some thickness",
      x.x, x.y, above->first, above->second(x), below->first, below->second(x)));
}

}  // namespace

void read_relief(const Section& mesh, Reading& input) {
  mesh::Box& box = input.box;
  if (!mesh.find("topography") && !mesh.find("interfaces")) return;
  if (std::ranges::count(box.periodic, true) > 0)
    mesh.refuse("a box with relief cannot be periodic");
  const double bottom = box.plane(2, 0);
  const double top = box.plane(2, box.elements[2]);
  mesh::Relief relief;
  const auto add = [&](const Section& section, std::string_view key, double z) {
    mesh::Elevation& level = relief[box.plane(2, mesh::nearest_plane(box, z))];
    if (level) section[key].refuse("that level has a grid already");
    level = read_elevation(section, key, input);
  };
  if (mesh.find("topography")) add(mesh, "topography", top);
  for (const Entry& entry : mesh.get("interfaces", toml::array{}).list()) {
    const Section interface(entry, {"z", "path"});
    const double z = interface["z"].number();
    const double slack = mesh::level_tolerance * box.size.z / static_cast<double>(box.elements[2]);
    if (z < bottom - slack || z > top + slack)
      interface["z"].refuse(fmt::format("must be in the flat box, from {} to {}", bottom, top));
    add(interface, "path", z);
  }
  for (const double z : {bottom, top}) relief.try_emplace(z, mesh::flat_at(z));
  if (relief.size() < 2) mesh.refuse("the box has no height");
  require_order(relief, mesh, box);
  input.relief = mesh::warp_of(std::move(relief));
}

}  // namespace starsem::io
