// The file that lists the mesher's interfaces, and their files of elevations.
#include <fmt/format.h>

#include <algorithm>

#include "mesh/generators/levels.hpp"
#include "mesh/host/parallel.hpp"
#include "miniapp/io/meshes/mesher_files.hpp"
#include "miniapp/io/tables/grids.hpp"
#include "miniapp/io/tables/survey_files.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

constexpr int max_interfaces = 10'000;

/// The line of an interface's grid, but for its first word.
Grid read_grid_line(const TextFile& file) {
  Grid grid;
  grid.values_per_point = 1;
  for (const int axis : {0, 1}) {
    grid.counts[axis] = file.integer(1 + axis, 1, max_list_bytes);
    grid.bounds.low[axis] = file.number(3 + axis);
    grid.bounds.high[axis] =
        file.number(3 + axis) + file.number(5 + axis) * static_cast<double>(grid.counts[axis] - 1);
  }
  if (std::max(mesh::length(grid.bounds.low), mesh::length(grid.bounds.high)) > max_coordinate)
    file.refuse(fmt::format("the grid is not within {:g} m", max_coordinate));
  return grid;
}

void read_values(const Path& path, const std::string& listed_at, Grid& grid) {
  for (TextFile file(path, max_list_bytes); file.next();) {
    if (file.words().size() > 1 && number_in(file.words()[1]))
      file.require_words(1, "one elevation on each line");
    grid.values.push_back(file.number(0));
    if (std::abs(file.number(0)) > max_coordinate)
      file.refuse(fmt::format("the elevation is not within {:g} m", max_coordinate));
  }
  if (grid.values.size() == grid.counts[0] * grid.counts[1]) return;
  throw InputError(fmt::format("{}: has {} elevations, but {} states {} by {}", path.string(),
                               grid.values.size(), listed_at, grid.counts[0], grid.counts[1]));
}

/// A grid in degrees, taken to the box's vertices once, because the projection is slow.
Grid at_vertices(const Grid& degrees, int utm_zone, const mesh::Box& box) {
  Grid grid;
  grid.bounds = {box.origin, box.origin + box.size};
  grid.values_per_point = 1;
  for (const int axis : {0, 1}) grid.counts[axis] = box.elements[axis] + 1;
  grid.values.resize(grid.counts[0] * grid.counts[1]);
  mesh::for_each_in_parallel(grid.values.size(), [&](std::size_t vertex) {
    const auto [j, i] = std::div(static_cast<mesh::GlobalId>(vertex), box.elements[0] + 1);
    const mesh::Point x{box.plane(0, i), box.plane(1, j), 0};
    grid.values[vertex] = degrees.at(unproject(x, utm_zone, degrees.bounds))[0];
  });
  return grid;
}

mesh::Elevation read_interface(TextFile& file, const Path& folder,
                               const std::function<int()>& utm_zone, const mesh::Box& box) {
  constexpr const char* columns =
      "an interface's SUPPRESS_UTM_PROJECTION, and its grid's counts, first point and spacings";
  file.require_line(0, columns);
  file.require_columns(7, columns);
  const std::optional<bool> is_in_metres = switch_in(file.words()[0]);
  if (!is_in_metres) file.refuse("an interface's line starts with .true. or .false.");
  Grid grid = read_grid_line(file);
  const std::string place = file.place();
  file.require_line(0, "the name of an interface's file");
  read_values(folder / file.line(), place, grid);
  if (std::ranges::count(grid.values, grid.values[0]) == std::ssize(grid.values))
    return mesh::flat_at(grid.values[0]);
  for (const int axis : {0, 1}) {
    if (grid.counts[axis] > 1 && grid.bounds.low[axis] == grid.bounds.high[axis])
      throw InputError(place + ": a spacing must not be 0");
  }
  if (!*is_in_metres) grid = at_vertices(grid, utm_zone(), box);
  return [grid = std::move(grid)](const mesh::Point& x) { return grid.at(x)[0]; };
}

}  // namespace

/// The flat box has layers that are 1 thick, from 0 up.
void read_interfaces(const Path& file, const Path& folder, double bottom,
                     const std::function<int()>& utm_zone, mesh::LayeredBox& plan) {
  mesh::Box& box = plan.box;
  TextFile list(file, max_list_bytes, ",");
  list.require_line(0, "the number of interfaces");
  std::vector<mesh::Elevation> interfaces(list.integer(0, 1, max_interfaces));
  for (mesh::Elevation& interface : interfaces)
    interface = read_interface(list, folder, utm_zone, box);

  mesh::Relief relief{{0, mesh::flat_at(bottom)}};
  for (mesh::Elevation& interface : interfaces) {
    list.require_line(0, "the number of elements under an interface");
    box.elements[2] += list.integer(0, 1, mesh::max_layered_side);
    if (box.elements[2] > mesh::max_layered_side)
      list.refuse(fmt::format("the limit is {} layers of elements", mesh::max_layered_side));
    box.size.z = static_cast<double>(box.elements[2]);
    relief[box.size.z] = std::move(interface);
  }
  if (const auto crossing = mesh::fit_relief(relief, box)) {
    const auto& [x, level] = *crossing;
    const auto number = std::distance(relief.cbegin(), level);
    throw InputError(fmt::format(
        "{}: at ({:.9g}, {:.9g}) interface {} is at z = {:.9g}, which is not above {}, at {:.9g}; "
        "list them from the lowest up, and let layers keep some thickness",
        file.string(), x.x, x.y, number, level->second(x),
        number == 1 ? "the bottom (DEPTH_BLOCK_KM)" : "the one before it",
        std::prev(level)->second(x)));
  }
  plan.warp = mesh::warp_of(std::move(relief));
}

}  // namespace starsem::io
