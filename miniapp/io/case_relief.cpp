// A box's topography and interfaces.
#include <fmt/format.h>

#include <algorithm>

#include "miniapp/io/case_sections.hpp"
#include "miniapp/readers/grids.hpp"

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

/// Also finds how far the lowest and the highest point move.
void require_order(const Levels& levels, const Section& section, mesh::Box& box) {
  constexpr mesh::GlobalId most_columns = 25'000'000;
  if (box.elements[0] * box.elements[1] > most_columns)
    section.refuse(fmt::format("with relief, the limit is {} columns of elements", most_columns));
  box.relief = {HUGE_VAL, -HUGE_VAL};
  for (mesh::GlobalId vertex = 0; vertex < (box.elements[0] + 1) * (box.elements[1] + 1);
       ++vertex) {
    const auto [j, i] = std::div(vertex, box.elements[0] + 1);
    const Point x =
        box.origin +
        Point{box.size.x * static_cast<double>(i) / static_cast<double>(box.elements[0]),
              box.size.y * static_cast<double>(j) / static_cast<double>(box.elements[1]), 0};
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

void read_relief(const Section& mesh, Reading& input) {
  mesh::Box& box = input.box;
  if (!mesh.find("topography") && !mesh.find("interfaces")) return;
  if (std::ranges::count(box.periodic, true) > 0)
    mesh.refuse("a box with relief cannot be periodic");
  const auto layers = static_cast<double>(box.elements[2]);
  const auto level_at = [&](double layer) { return box.origin.z + box.size.z * layer / layers; };
  const auto levels = std::make_shared<Levels>(Levels{{level_at(0), {}}, {level_at(layers), {}}});
  const auto add = [&](const Section& section, std::string_view key, double layer) {
    std::optional<Grid>& grid = (*levels)[level_at(layer)];
    if (grid) section[key].refuse("that level has a grid already");
    grid = read_elevations(input.path_at(section, key));
    if (grid->covers({box.origin, box.origin + box.size})) return;
    section[key].refuse(fmt::format(
        "covers x {} to {} and y {} to {}, which is not the whole box; its columns are x, y and z "
        "in metres",
        grid->bounds.low.x, grid->bounds.high.x, grid->bounds.low.y, grid->bounds.high.y));
  };
  if (mesh.find("topography")) add(mesh, "topography", layers);
  for (const Entry& entry : mesh.get("interfaces", toml::array{}).list()) {
    const Section interface(entry, {"z", "path"});
    const double layer = (interface["z"].number() - box.origin.z) / box.size.z * layers;
    const double nearest = std::clamp(std::round(layer), 0.0, layers);
    if (std::abs(layer - nearest) > 1e-3)
      interface["z"].refuse(fmt::format("must be on the faces of the flat box's elements, as {} is",
                                        level_at(nearest)));
    add(interface, "path", nearest);
  }
  if (levels->size() < 2) mesh.refuse("the box has no height");
  require_order(*levels, mesh, box);
  input.relief = [levels](const Point& x) { return warped(*levels, x); };
}

}  // namespace starsem::io
