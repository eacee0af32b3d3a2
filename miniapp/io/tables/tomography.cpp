#include "miniapp/io/tables/tomography.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "miniapp/io/tables/survey_files.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using mesh::Point;

/// What follows "coordinate format" in a comment at the file's head, in lower case and unspaced.
std::string coordinate_format(const Path& path) {
  std::string head = lower_case(head_of(path));
  std::erase_if(head, [](char c) { return c == ' ' || c == '\t'; });
  const std::size_t first = std::min(head.find("coordinateformat"), head.size());
  return head.substr(first, head.find_first_of("#\r\n", first) - first);
}

/// The first three lines, of which the last corner follows from the rest. An axis may run either
/// way. Returns the number of points.
std::size_t read_axes(TextFile& file, Grid& grid) {
  file.require_line(6, "the first x, y and z, and the last");
  const Point first = position_on(file, 3);
  file.require_line(3, "the spacing along x, y and z");
  const Point spacing = position_on(file, 3);
  file.require_line(3, "the number of points along x, y and z");
  Point last{};
  std::size_t points = 1;
  for (int axis = 0; axis < 3; ++axis) {
    points *= grid.counts[axis] = file.integer(axis, 1, 1'000'000);
    last[axis] = first[axis] + spacing[axis] * static_cast<double>(grid.counts[axis] - 1);
    if (grid.counts[axis] > 1 && std::abs(spacing[axis]) < 1e-9)
      file.refuse("the spacing on the line before must not be 0");
  }
  grid.bounds = mesh::Bounds::of(std::array{first, last});
  if (points > file.bytes_left() / 12)
    file.refuse(fmt::format(
        "the file is too short for {} points; it is cut short, or the counts are wrong", points));
  return points;
}

/// Six zeros set no limit.
mesh::Bounds read_ranges(TextFile& file) {
  file.require_line(6, "the least and the largest vp, vs and density");
  mesh::Bounds ranges{};
  for (int v = 0; v < 3; ++v) {
    ranges.low[v] = file.number(std::size_t{2} * v);
    ranges.high[v] = file.number(std::size_t{2} * v + 1);
    if (ranges.low[v] > ranges.high[v])
      file.refuse(
          "give the least and then the largest vp; then the same of vs, and of the density");
  }
  return mesh::length(ranges.low) + mesh::length(ranges.high) > 0 ? ranges : Tomography{}.limits;
}

Tomography::Values medium_on(const TextFile& file) {
  constexpr double largest_q = 9000;  // which SPECFEM3D takes a Q of 0 for
  Tomography::Values values{file.number(3), file.number(4), file.number(5)};
  if (!Tomography::is_physical(values)) {
    file.refuse(
        "vp and the density must be above 0, and vs from 0 to 0.866 vp; the columns are x, y, z, "
        "vp, vs and density");
  }
  for (std::size_t word = 6; word < file.words().size(); ++word) {
    const double q = file.number(word) == 0 ? largest_q : file.number(word);
    if (q < 2 && values[1] > 0) file.refuse("Qp and Qs must be 2 or more");
    values[word - 3] = 1 / std::max(q, 2.0);
  }
  return values;
}

}  // namespace

bool Tomography::is_physical(const Values& values) {
  return values[2] > 0 && values[1] >= 0 && values[1] < std::sqrt(0.75) * values[0];
}

Tomography::Values Tomography::limited(Values values) const {
  for (int v = 0; v < 3; ++v) values[v] = std::clamp(values[v], limits.low[v], limits.high[v]);
  return values;
}

Point Tomography::in_plan(const Point& position, int utm_zone) const {
  return is_in_degrees && utm_zone != 0 ? unproject(position, utm_zone, grid.bounds) : position;
}

Tomography read_tomography(const Path& path) {
  TextFile file(path, max_data_bytes);
  const std::string format = coordinate_format(path);
  Tomography model{
      {}, format.find("lon/lat") != std::string::npos, format.find("/depth") != std::string::npos};
  std::vector<bool> is_taken(read_axes(file, model.grid));
  const mesh::Bounds ranges = read_ranges(file);
  const std::string ranges_place = file.place();
  std::size_t words = 0;
  for (std::size_t point = 0; point < is_taken.size(); ++point) {
    file.require_line(0, "a point");
    if (file.words().size() >= 25) file.refuse("anisotropic tomography files are not read");
    if (words == 0) words = file.words().size() > 6 ? 8 : 6;
    file.require_words(words, "x, y, z, vp, vs, the density, and perhaps Qp and Qs");
    const Tomography::Values values = medium_on(file);
    if (!ranges.holds({values[0], values[1], values[2]})) model.limits = ranges;
    if (!Tomography::is_physical(model.limited(values))) {
      throw InputError(
          fmt::format("{}: kept within these ranges of vp, vs and the density, line {} is no "
                      "medium; widen them",
                      ranges_place, file.line_number()));
    }
    enter_point(model.grid, is_taken, file, 3, {values.data(), words - 3});
  }
  file.require_end("points");
  return model;
}

}  // namespace starsem::io
