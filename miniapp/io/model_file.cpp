#include "miniapp/io/model_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/gll.hpp"
#include "mesh/locate.hpp"
#include "miniapp/io/hdf5.hpp"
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
    std::size_t row = element.id;
    for (int axis = 2; axis >= 0; --axis) {
      const double* nearest =
          std::ranges::min_element(basis.point, basis.point + basis.size(), {},
                                   [&](double p) { return std::abs(p - r[axis]); });
      row = row * basis.size() + (nearest - basis.point);
    }
    return waves::Medium::from_speeds(density[row], vp[row], vs[row]);
  }
};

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
          "{}: needs a dataset '{}' of {} numbers, one for each point of this mesh and degree",
          path.string(), name, rows));
    }
    *column = file.read_rows<double>(name, 0, rows);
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
