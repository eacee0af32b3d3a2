#include "miniapp/waves/input/medium/model_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/blocks/locate.hpp"
#include "mesh/geometry/gll.hpp"
#include "miniapp/io/files/hdf5.hpp"
#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using mesh::Point;

struct Values {
  Basis<double> basis;
  std::vector<double> density, vp, vs;

  /// Between the points, that of the nearest: a polynomial could overshoot to what is unphysical.
  waves::Medium at(const mesh::Element& element, const Point& x) const {
    const Point r = mesh::reference_coordinates(element, x).value_or(Point{});
    const std::size_t row = element.id * basis.points_per_element() + mesh::nearest_point(basis, r);
    return waves::Medium::from_speeds(density[row], vp[row], vs[row]);
  }
};

constexpr std::array losses{"q", "qp", "qs", "qmu", "qkappa", "q_p", "q_s", "q_mu", "q_kappa"};
constexpr std::string_view same_mesh =
    "use the mesh that it was made for; if that was a box with layers, list their limits in "
    "mesh.levels";

/// Compares the first and the last point of each element.
void require_same_points(const Hdf5File& file, const Path& path, const mesh::Mesh& mesh,
                         std::size_t points) {
  constexpr std::size_t elements_at_once = 1000;
  const std::size_t elements = mesh.element_count();
  if (file.shape("coordinates") != std::array<std::size_t, 2>{elements * points, 3})
    throw InputError(path.string() + ": 'coordinates' needs x, y and z in each row of the model");
  std::vector<double> rows;
  for (std::size_t e = 0; e < elements; ++e) {
    if (e % elements_at_once == 0) {
      rows = file.read_rows<double>("coordinates", e * points,
                                    std::min(elements_at_once, elements - e) * points);
    }
    const mesh::Element element = mesh.element(static_cast<mesh::GlobalId>(e));
    for (const auto& [point, side] : {std::pair{std::size_t{0}, -1.0}, {points - 1, 1.0}}) {
      const double* row = &rows[3 * (e % elements_at_once * points + point)];
      const Point x = element.position({side, side, side});
      const double slack = 1e-3 * mesh::length(element.reach()) + 1e-7 * mesh::length(x);
      if (mesh::length(Point{row[0], row[1], row[2]} - x) <= slack) continue;
      throw InputError(fmt::format(
          "{}: row {} is at ({}, {}, {}), but in this mesh at ({}, {}, {}); {}", path.string(),
          e * points + point, row[0], row[1], row[2], x.x, x.y, x.z, same_mesh));
    }
  }
}

void read_values(const Path& path, const mesh::Mesh& mesh, Values& values) {
  const Hdf5File file(path, Hdf5File::Mode::read);
  const std::size_t points = values.basis.points_per_element();
  const std::size_t rows = mesh.element_count() * points;
  const std::vector<std::string> names = file.table_names();
  for (const auto& [name, column] :
       {std::pair{"density", &values.density}, {"vp", &values.vp}, {"vs", &values.vs}}) {
    if (std::ranges::count(names, name) == 0 ||
        file.shape(name) != std::array<std::size_t, 2>{rows, 1}) {
      throw InputError(fmt::format(
          "{}: needs a dataset '{}' of {} numbers, one for each point of this mesh and degree; {}",
          path.string(), name, rows, same_mesh));
    }
    *column = file.read_rows<double>(name, 0, rows);
  }
  for (const std::string& name : names) {
    if (name == "coordinates") require_same_points(file, path, mesh, points);
    if (std::ranges::count(losses, lower_case(name)) == 0) continue;
    throw InputError(fmt::format(
        "{}: its dataset '{}' would not be used; remove it, and give the material q_mu and q_kappa",
        path.string(), name));
  }
  for (std::size_t row = 0; row < rows; ++row) {
    const bool is_mixed = (values.vs[row] == 0) != (values.vs[row - row % points] == 0);
    const bool is_physical = values.density[row] > 0 && values.vs[row] >= 0 &&
                             values.vs[row] < std::sqrt(0.75) * values.vp[row];
    if (is_physical && !is_mixed && std::isfinite(values.density[row] * values.vp[row])) continue;
    const Point x = mesh.element(static_cast<mesh::GlobalId>(row / points)).centre();
    throw InputError(fmt::format(
        "{}: row {}, in the element at ({}, {}, {}), has density {}, vp {} and vs {}. The first "
        "two must be above 0, and vs below 0.866 vp, and 0 in all of an element or none",
        path.string(), row, x.x, x.y, x.z, values.density[row], values.vp[row], values.vs[row]));
  }
}

}  // namespace

waves::Model read_model_file(const Path& path, const waves::Problem& problem) {
  const auto values = std::make_shared<Values>();
  values->basis = mesh::gll_basis(problem.degree);
  try {
    read_values(path, *problem.mesh, *values);
  } catch (const std::runtime_error& error) {
    throw InputError(error.what());
  }
  return [values](const mesh::Element& element, const Point& x) { return values->at(element, x); };
}

}  // namespace starsem::io
