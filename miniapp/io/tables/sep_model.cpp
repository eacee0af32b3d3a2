#include "miniapp/io/tables/sep_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "starsem/error.hpp"

namespace starsem::io {
namespace {

/// Its words KEY=VALUE. Each program that handles a cube appends its own, so the last one counts.
class SepHeader {
 public:
  explicit SepHeader(Path path) : path_(std::move(path)) {
    for (TextFile file(path_, max_list_bytes); file.next();) {
      for (const std::string_view word : file.words()) {
        const std::size_t sign = word.find('=');
        if (sign == std::string_view::npos) continue;
        std::string& value = values_[std::string(word.substr(0, sign))] = word.substr(sign + 1);
        std::erase_if(value, [](char c) { return c == '"' || c == '\''; });
      }
    }
  }

  /// With no values yet.
  Grid grid() const {
    Grid grid;
    std::array<mesh::Point, 2> ends{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto key = [axis](std::string_view stem) {
        return fmt::format("{}{}", stem, axis + 1);
      };
      const double count = number(key("n"));
      if (count < 1 || count > 1e6 || count != std::floor(count))
        refuse(key("n"), "must be a whole number from 1 to 1000000");
      if (number(key("d")) < 1e-9) refuse(key("d"), "must be above 0");
      const std::string unit = lower_case(text(key("unit"), "m"));
      if (unit != "m" && !unit.starts_with("met")) refuse(key("unit"), "must be metres");
      grid.counts[axis] = static_cast<std::size_t>(count);
      const double sense = axis == 2 ? -1 : 1;
      ends[0][axis] = sense * number(key("o"));
      ends[1][axis] = ends[0][axis] + sense * number(key("d")) * (count - 1);
    }
    grid.bounds = mesh::Bounds::of(ends);
    return grid;
  }

  std::string cube(std::size_t points) const {
    if (text("esize", "4") != "4" || text("data_format", "native_float") != "native_float")
      refuse("data_format", "must be native_float, with esize=4");
    if (text("in", "").empty()) refuse("in", "must name the binary file, as in=FILE");
    const Path file = path_.parent_path() / text("in", "");
    std::string bytes = read_text(file, max_data_bytes);
    if (bytes.size() == points * sizeof(float)) return bytes;
    throw InputError(fmt::format("{}: has {} bytes, but n1, n2 and n3 of {} ask for {}",
                                 file.string(), bytes.size(), path_.string(),
                                 points * sizeof(float)));
  }

  [[noreturn]] void refuse(std::string_view key, std::string_view reason) const {
    throw InputError(fmt::format("{}: {}: {}", path_.string(), key, reason));
  }

 private:
  std::string text(const std::string& key, const std::string& fallback) const {
    return values_.contains(key) ? values_.at(key) : fallback;
  }

  double number(const std::string& key) const {
    const std::optional<double> value = number_in(text(key, ""));
    if (value && std::abs(*value) < max_coordinate) return *value;
    refuse(key, fmt::format("must be there, as {}=NUMBER with no spaces", key));
  }

  Path path_;
  std::map<std::string, std::string> values_;
};

/// To a quarter of a spacing: the headers of SPECFEM3D's own example differ by a twentieth.
bool have_same_points(const Grid& a, const Grid& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a.counts[axis] == 1) continue;
    const double extent = a.bounds.high[axis] - a.bounds.low[axis];
    const double slack = extent / static_cast<double>(4 * (a.counts[axis] - 1));
    if (std::abs(a.bounds.low[axis] - b.bounds.low[axis]) > slack ||
        std::abs(a.bounds.high[axis] - b.bounds.high[axis]) > slack)
      return false;
  }
  return a.counts == b.counts;
}

/// The cube's planes go down, and the grid's go up.
void enter_cube(const std::string& cube, std::size_t value, Grid& grid) {
  const std::size_t plane = grid.counts[0] * grid.counts[1];
  grid.values.resize(cube.size() / sizeof(float) * grid.values_per_point);
  for (std::size_t point = 0; point < plane * grid.counts[2]; ++point) {
    float number = 0;
    std::memcpy(&number, &cube[point * sizeof number], sizeof number);
    const std::size_t turned = (grid.counts[2] - 1 - point / plane) * plane + point % plane;
    grid.values[turned * grid.values_per_point + value] = number;
  }
}

}  // namespace

Tomography read_sep_model(const Path& vp_header) {
  const Path folder = vp_header.parent_path();
  const std::array headers{SepHeader(vp_header), SepHeader(folder / "vs.H"),
                           SepHeader(folder / "rho.H")};
  Tomography model{headers[0].grid()};
  Grid& grid = model.grid;
  grid.values_per_point = 3;
  const std::size_t points = grid.counts[0] * grid.counts[1] * grid.counts[2];
  for (std::size_t value = 0; value < 3; ++value) {
    if (!have_same_points(headers[value].grid(), grid))
      headers[value].refuse("n, o and d", "must be those of " + vp_header.filename().string());
    enter_cube(headers[value].cube(points), value, grid);
  }
  for (std::size_t first = 0; first < grid.values.size(); first += 3) {
    const Tomography::Values at{grid.values[first], grid.values[first + 1], grid.values[first + 2]};
    if (std::isfinite(at[0] + at[2]) && Tomography::is_physical(at)) continue;
    throw InputError(fmt::format(
        "{}: its cubes have a point with vp {:g}, vs {:g} and density {:g}; vp and the density "
        "must be above 0, and vs from 0 to 0.866 vp",
        folder.string(), at[0], at[1], at[2]));
  }
  return model;
}

}  // namespace starsem::io
