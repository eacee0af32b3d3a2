#include "miniapp/io/kernel_file.hpp"

#include <fmt/core.h>

#include "mesh/gll.hpp"
#include "miniapp/io/element_runs.hpp"
#include "miniapp/io/hdf5.hpp"

namespace starsem::io {
namespace {

namespace kernel = waves::kernel;

constexpr int kernel_format = 1;

/// Viewers get each element as degree³ small hexahedra.
struct Counts {
  Counts(const waves::Subdomain& subdomain, int kernel_count)
      : kernels(kernel_count),
        degree(subdomain.problem.degree),
        element_points(subdomain.basis.points_per_element()),
        element_cells(std::size_t{1} * degree * degree * degree),
        points(subdomain.problem.mesh->element_count() * element_points),
        cells(subdomain.problem.mesh->element_count() * element_cells) {}

  int kernels, degree;
  std::size_t element_points, element_cells, points, cells;
};

void create_tables(Hdf5File& file, const Counts& counts) {
  file.set_attribute("format", kernel_format);
  file.set_attribute("degree", counts.degree);
  file.create_table<double>("coordinates", counts.points, 3);
  file.create_table<double>("weights", counts.points, 1);
  file.create_table<std::int64_t>("cells", counts.cells, 8);
  for (int k = 0; k < counts.kernels; ++k) {
    file.create_table<double>(kernel::name(k), counts.points, 1);
  }
}

void append_cells(std::vector<std::int64_t>& cells, std::int64_t first_point, int degree) {
  const int n = degree + 1;
  mesh::for_each_point(degree - 1, [&](int /*cell*/, int i, int j, int k) {
    for (const int level : {k, k + 1}) {
      for (const int corner : {0, 1, n + 1, n}) {
        cells.push_back(first_point + (i + n * (j + n * level) + corner));
      }
    }
  });
}

/// Writes elements of consecutive ids.
void write_run(Hdf5File& file, const waves::Kernels& kernels, const Counts& counts,
               std::span<const ElementSlot> run) {
  std::vector<double> coordinates;
  std::vector<double> weights;
  std::vector<std::int64_t> cells;
  std::array<std::vector<double>, kernel::count> columns;
  for (const auto& [id, block, element] : run) {
    append_cells(cells, id * static_cast<std::int64_t>(counts.element_points), counts.degree);
    for (const auto& [position, volume, values] : kernels.of_element(block, element)) {
      coordinates.insert(coordinates.end(), {position.x, position.y, position.z});
      weights.push_back(volume);
      for (int k = 0; k < counts.kernels; ++k) columns[k].push_back(values[k]);
    }
  }
  const std::size_t first_point = run[0].id * counts.element_points;
  file.write_rows<double>("coordinates", first_point, coordinates);
  file.write_rows<double>("weights", first_point, weights);
  file.write_rows<std::int64_t>("cells", run[0].id * counts.element_cells, cells);
  for (int k = 0; k < counts.kernels; ++k) {
    file.write_rows<double>(kernel::name(k), first_point, columns[k]);
  }
}

std::string xdmf_index(const std::string& file, const Counts& counts) {
  const auto data = [&](std::string_view name, std::string_view type, const std::string& shape) {
    return fmt::format(
        R"(<DataItem Format="HDF" NumberType="{}" Precision="8" Dimensions="{}">{}:/{}</DataItem>)",
        type, shape, file, name);
  };
  std::string attributes;
  for (int k = 0; k < counts.kernels; ++k) {
    const std::string name = kernel::name(k);
    attributes += fmt::format("<Attribute Name=\"{}\" Center=\"Node\">{}</Attribute>\n", name,
                              data(name, "Float", fmt::format("{}", counts.points)));
  }
  return fmt::format(R"(<?xml version="1.0"?>
<Xdmf Version="3.0"><Domain><Grid Name="kernels">
<Topology TopologyType="Hexahedron" NumberOfElements="{}">{}</Topology>
<Geometry GeometryType="XYZ">{}</Geometry>
{}</Grid></Domain></Xdmf>
)",
                     counts.cells, data("cells", "Int", fmt::format("{} 8", counts.cells)),
                     data("coordinates", "Float", fmt::format("{} 3", counts.points)), attributes);
}

}  // namespace

void write_kernels(const OutputFolder& folder, const waves::Kernels& kernels) {
  const runtime::World& world = kernels.subdomain().engine.world();
  const Counts counts(kernels.subdomain(), kernels.count());
  world.in_turn([&] {
    Hdf5File file(folder.kernels(),
                  world.is_root() ? Hdf5File::Mode::create : Hdf5File::Mode::modify);
    if (world.is_root()) {
      create_tables(file, counts);
      write_text(folder.kernel_index(), xdmf_index(folder.kernels().filename(), counts));
    }
    for_each_element_run(kernels.subdomain().blocks, [&](std::span<const ElementSlot> run) {
      write_run(file, kernels, counts, run);
    });
    file.flush();
  });
}

}  // namespace starsem::io
