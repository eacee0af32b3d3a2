// A box's levels, and the topography and interfaces that move them.
#include <fmt/format.h>

#include <algorithm>

#include "miniapp/io/tables/grids.hpp"
#include "miniapp/waves/input/medium/material.hpp"

namespace starsem::io {
namespace {

using mesh::Point;

/// By its z in the flat box, each level that is moved, and the bottom and the top in any case.
using Levels = std::map<double, std::optional<Grid>>;

double elevation(const Levels::value_type& level, const Point& x) {
  return level.second ? level.second->at(x)[0] : level.first;
}

/// The layers between two levels are stretched evenly.
Point warped(const Levels& levels, const Point& x) {
  const auto above =
      std::prev(levels.end())->first <= x.z
          ? std::prev(levels.end())
          : std::next(levels.begin(),
                      std::max<std::ptrdiff_t>(
                          1, std::distance(levels.begin(), levels.upper_bound(x.z))));
  const auto below = std::prev(above);
  const double share = (x.z - below->first) / (above->first - below->first);
  return {x.x, x.y, (1 - share) * elevation(*below, x) + share * elevation(*above, x)};
}

double nearest_plane(const mesh::Box& box, double z) {
  double nearest = box.plane(2, 0);
  for (mesh::GlobalId k = 1; k <= box.elements[2]; ++k) {
    if (std::abs(box.plane(2, k) - z) < std::abs(nearest - z)) nearest = box.plane(2, k);
  }
  return nearest;
}

/// Also finds how far the lowest and the highest point move.
void require_order(const Levels& levels, const Section& section, mesh::Box& box) {
  constexpr mesh::GlobalId most_columns = 25'000'000;
  if (box.elements[0] * box.elements[1] > most_columns)
    section.refuse(fmt::format("with relief, the limit is {} columns of elements", most_columns));
  box.relief = {HUGE_VAL, -HUGE_VAL};
  for (mesh::GlobalId vertex = 0; vertex < (box.elements[0] + 1) * (box.elements[1] + 1);
       ++vertex) {
    const auto [j, i] = std::div(vertex, box.elements[0] + 1);
    const Point x{box.plane(0, i), box.plane(1, j), 0};
    for (auto below = levels.begin(), above = std::next(below); above != levels.end();
         below = above++) {
      if (elevation(*above, x) > elevation(*below, x)) continue;
      section.refuse(fmt::format(
          "at ({}, {}) the level of z = {} is at {}, which is not above that of z = {}, at {}; "
          "layers must keep some thickness",
          x.x, x.y, above->first, elevation(*above, x), below->first, elevation(*below, x)));
    }
    box.relief = {std::min(box.relief[0], elevation(*levels.begin(), x) - levels.begin()->first),
                  std::max(box.relief[1], elevation(*levels.rbegin(), x) - levels.rbegin()->first)};
  }
}

}  // namespace

std::vector<double> read_levels(const Section& root, const Section& mesh) {
  std::vector<double> levels;
  if (const std::optional<Entry> interfaces = mesh.find("interfaces")) {
    for (const Entry& entry : interfaces->list())
      levels.push_back(Section(entry, {"z", "path"})["z"].number());
  }
  if (const std::optional<Entry> listed = mesh.find("levels")) {
    for (const Entry& z : listed->list()) levels.push_back(z.number());
  }
  std::set<double> limits;  // that no later material hides
  for (const Section& material : material_sections(root)) {
    const auto [low, high] = read_z_range(material);
    limits.erase(limits.lower_bound(low), limits.upper_bound(high));
    limits.insert({low, high});
  }
  levels.insert(levels.end(), limits.begin(), limits.end());
  return levels;
}

void read_relief(const Section& mesh, Reading& input) {
  mesh::Box& box = input.box;
  if (!mesh.find("topography") && !mesh.find("interfaces")) return;
  if (std::ranges::count(box.periodic, true) > 0)
    mesh.refuse("a box with relief cannot be periodic");
  const double bottom = box.plane(2, 0);
  const double top = box.plane(2, box.elements[2]);
  const auto levels = std::make_shared<Levels>(Levels{{bottom, {}}, {top, {}}});
  const auto add = [&](const Section& section, std::string_view key, double z) {
    std::optional<Grid>& grid = (*levels)[nearest_plane(box, z)];
    if (grid) section[key].refuse("that level has a grid already");
    grid = read_elevations(input.path_at(section, key));
    if (grid->covers({box.origin, box.origin + box.size})) return;
    section[key].refuse(fmt::format(
        "covers x {} to {} and y {} to {}, which is not the whole box; its columns are x, y and z "
        "in metres",
        grid->bounds.low.x, grid->bounds.high.x, grid->bounds.low.y, grid->bounds.high.y));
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
  if (levels->size() < 2) mesh.refuse("the box has no height");
  require_order(*levels, mesh, box);
  input.relief = [levels](const Point& x) { return warped(*levels, x); };
}

}  // namespace starsem::io
