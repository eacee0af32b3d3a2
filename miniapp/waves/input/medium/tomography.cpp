// A material from a tomography file, which may hold both a sea and the rock under it.
#include "miniapp/io/tables/tomography.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/blocks/locate.hpp"
#include "miniapp/io/tables/sep_model.hpp"
#include "miniapp/waves/input/medium/material.hpp"

namespace starsem::io {
namespace {

using mesh::Element;
using mesh::Point;
using waves::Medium;

/// The (ξ, η, ζ) of one of an element's corners.
Point corner_place(int corner) {
  return {corner % 2 * 2 - 1.0, (corner & 2) - 1.0, (corner >> 2) * 2 - 1.0};
}

bool is_water(const Tomography& file, const double* values) {
  return std::clamp(values[1], file.limits.low[1], file.limits.high[1]) == 0;
}

Tomography read_whole_grid(const Path& path) {
  Tomography file = path.extension() == ".H" ? read_sep_model(path) : read_tomography(path);
  const Grid& grid = file.grid;
  auto& [has_water, has_rock, bulk_loss, shear_loss] = file.contents;
  for (std::size_t first = 0; first < grid.values.size(); first += grid.values_per_point) {
    Tomography::Values values{};
    std::copy_n(&grid.values[first], grid.values_per_point, values.begin());
    (is_water(file, values.data()) ? has_water : has_rock) = true;
    const auto [vp, vs, density, loss_p, loss_s] = file.limited(values);
    Medium medium = Medium::from_speeds(density, vp, vs);
    if (grid.values_per_point > 3 && medium.mu > 0) medium.set_wave_losses(loss_p, loss_s);
    bulk_loss = std::max(bulk_loss, medium.loss.kappa);
    shear_loss = std::max(shear_loss, medium.loss.mu);
  }
  return file;
}

Tomography open_grid(const Path& path, Reading& input) {
  if (!is_hdf5(path)) return read_whole_grid(path);
  Tomography file = open_converted_grid(path);
  input.forgetters.emplace_back([bricks = file.grid.bricks] { bricks->forget(); });
  return file;
}

/// Each element is all water or all rock, and takes its values from the file's points of that kind.
class GriddedModel {
 public:
  GriddedModel(const Section& section, Reading& input)
      : file_(open_grid(input.path_at(section, "grid"), input)),
        utm_zone_(input.utm_zone),
        surface_(file_.is_by_depth ? surface_of(input) : nullptr),
        has_q_(file_.grid.values_per_point > 3 && !section.get("lossless", false).is_true()),
        is_fluid_(section.find("vs")),
        takes_nearest_(section.find("nearest") && section["nearest"].is_true()),
        favours_water_(is_fluid_ || (section.find("sea") && section["sea"].is_true())) {}

  waves::Loss largest_loss() const {
    if (!has_q_ || is_fluid_) return {};
    return {file_.contents.bulk_loss, file_.contents.shear_loss};
  }

  Medium at(const Element& element, const Point& x) const {
    if (!has_both_) return medium_of(file_.grid.at(sampled(element, x)));
    // Where the floor passes just inside the element, the values come from further in.
    constexpr int steps = 16;
    const bool in_water = is_in_water(element);
    for (int step = 0; step < steps; ++step) {
      const Point inner = x + (1.0 * step / steps) * (element.centre() - x);
      if (const auto values = mean_of(in_water, sampled(element, inner))) return medium_of(*values);
    }
    return medium_of(mean_of(in_water, in_grid(element, element.centre())).value_or(Values{}));
  }

  /// A grid may fall short by a tenth of the elements' extent, or by one spacing up to a quarter.
  /// SPECFEM3D extends any grid, so in its cases one that covers a quarter only gets a warning.
  void require_cover(std::span<const Element> elements, const Entry& entry, Reading& input) const {
    const Readers& readers = input.readers;
    std::vector<Point> corners;
    readers.together([&] {
      for (const Element& element : elements) {
        for (int corner = 0; corner < 8; ++corner)
          corners.push_back(in_grid(element, element.position(corner_place(corner))));
      }
    });
    auto [low, high] = mesh::Bounds::of(corners);
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = readers.min(corners.empty() ? HUGE_VAL : low[axis]);
      high[axis] = readers.max(corners.empty() ? -HUGE_VAL : high[axis]);
    }
    const auto [first, last] = file_.grid.bounds;
    for (int axis = 0; axis < 3; ++axis) {
      if (file_.grid.counts[axis] == 1) continue;
      const double extent = high[axis] - low[axis];
      const double spacing =
          (last[axis] - first[axis]) / static_cast<double>(file_.grid.counts[axis] - 1);
      const double covered = std::min(high[axis], last[axis]) - std::max(low[axis], first[axis]);
      if (extent - covered <= 1.001 * std::clamp(spacing, extent / 10, extent / 4)) continue;
      const std::string shortfall = fmt::format(
          "{} covers {} from {:.9g} to {:.9g}, but its elements reach from {:.9g} to {:.9g}",
          entry.text(), axis_name(axis), first[axis], last[axis], low[axis], high[axis]);
      if (input.specfem_folders && covered >= extent / 4) {
        input.warnings.push_back(shortfall + ". Its nearest values hold beyond it.");
        continue;
      }
      entry.refuse(fmt::format(
          "{}. {}; or if its nearest values are to hold beyond it, give the material extend = true",
          shortfall,
          file_.is_in_degrees && utm_zone_ == 0
              ? "Degrees need mesh.utm_zone (UTM_PROJECTION_ZONE)"
              : "Give lengths in metres, with z up, or say '# coordinate format: lon / lat / "
                "depth' at its head"));
    }
  }

  /// The floor may miss the faces of elements by a cell of the grid, and a twentieth of their size.
  void require_faces_on_floor(std::span<const Element> elements, const Entry& entry) const {
    if (is_fluid_ || !has_both_) return;
    for (const Element& element : elements) {
      const bool in_water = is_in_water(element);
      int beyond = 0;
      for (int corner = 0; corner < 8; ++corner)
        beyond += mean_of(in_water, in_grid(element, element.position(0.9 * corner_place(corner))))
                      ? 0
                      : 1;
      if (beyond < 4) continue;
      const Point x = element.centre();
      entry.refuse(fmt::format(
          "its vs is 0 in a part of the element at ({:.9g}, {:.9g}, {:.9g}), which must be all "
          "fluid or all solid. Put faces of elements on the sea floor: in a box, with mesh.levels "
          "or mesh.interfaces",
          x.x, x.y, x.z));
    }
  }

 private:
  using Values = Tomography::Values;

  std::string_view axis_name(int axis) const {
    if (axis == 2) return file_.is_by_depth ? "depth" : "z";
    return (file_.is_in_degrees ? Words{"longitude", "latitude"} : Words{"x", "y"})[axis];
  }

  Point in_grid(const Element& element, const Point& x) const {
    Point place = file_.in_plan(x, utm_zone_);
    if (surface_) place.z = surface_(element, x) - x.z;
    return place;
  }

  /// The place in the grid whose values a point takes.
  Point sampled(const Element& element, const Point& x) const {
    return takes_nearest_ ? file_.grid.nearest_point(in_grid(element, x)) : in_grid(element, x);
  }

  /// Interpolates among the points of water, or those of rock, if the cell has any.
  std::optional<Values> mean_of(bool water, const Point& place) const {
    Values sum{};
    double share = 0;
    for (const auto& [values, weight] : file_.grid.corners_at(place)) {
      if (is_water(file_, values) != water) continue;
      share += weight;
      for (int v = 0; v < file_.grid.values_per_point; ++v) sum[v] += weight * values[v];
    }
    if (share < 1e-6) return std::nullopt;
    for (double& value : sum) value /= share;
    return sum;
  }

  bool is_in_water(const Element& element) const {
    return mean_of(favours_water_, in_grid(element, element.centre())).has_value() ==
           favours_water_;
  }

  Medium medium_of(const Values& given) const {
    const auto [vp, vs, density, loss_p, loss_s] = file_.limited(given);
    Medium medium = Medium::from_speeds(density, vp, is_fluid_ ? 0 : vs);
    if (has_q_ && medium.mu > 0) medium.set_wave_losses(loss_p, loss_s);
    return medium;
  }

  Tomography file_;
  int utm_zone_;
  Surface surface_;
  bool has_q_, is_fluid_, takes_nearest_;
  bool favours_water_;  ///< for an element whose centre lies between water and rock
  bool has_both_ = file_.contents.has_water && file_.contents.has_rock;
};

}  // namespace

Surface surface_of(const Reading& input) {
  if (input.is_box()) {
    const mesh::Box& stated = input.stated_box ? *input.stated_box : input.box;
    return [relief = input.relief, top = stated.origin.z + stated.size.z](
               const Element& /*element*/, const Point& x) {
      return relief ? relief({x.x, x.y, top}).z : top;
    };
  }
  return [heights_of = input.find_heights()](const Element& element, const Point& x) {
    const std::array<double, 8> heights = heights_of(element.id);
    mesh::Corners over{};
    for (int corner = 0; corner < 8; ++corner) over[corner].z = heights[corner];
    const Point r =
        element.turn.old_coordinates(mesh::reference_coordinates(element, x).value_or(Point{}));
    return position(mesh::hexahedron_through(over), r.x, r.y, r.z).z;
  };
}

std::size_t convert_grid(const Path& from, const Path& to) {
  std::size_t points = 0;
  write_converted(to, SourceKind::tomography, [&](Hdf5File& file) {
    const Tomography model = read_whole_grid(from);
    write_converted_grid(file, model);
    points = model.grid.values.size() / model.grid.values_per_point;
  });
  return points;
}

Material read_grid(const Section& section, Reading& input) {
  if (section.find("vs") && section["vs"].number() != 0)
    section["vs"].refuse("beside a grid it can only be 0, which makes a fluid");
  const auto model = std::make_shared<const GriddedModel>(section, input);
  const bool extends = section.find("extend") && section["extend"].is_true();
  return {[model](const Element& element, const Point& x) { return model->at(element, x); },
          {model->largest_loss().kappa, model->largest_loss().mu},
          [model, extends, entry = section["grid"]](std::span<const Element> elements,
                                                    Reading& reading) {
            if (!extends) model->require_cover(elements, entry, reading);
            reading.readers.together([&] { model->require_faces_on_floor(elements, entry); });
          }};
}

}  // namespace starsem::io
