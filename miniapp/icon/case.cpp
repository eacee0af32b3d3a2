#include <fmt/format.h>

#include "miniapp/icon/problem.hpp"
#include "miniapp/workloads/registry.hpp"

namespace starsem::icon {
namespace {

std::unique_ptr<workloads::Workload> read_problem(io::Document& document) {
  auto problem = std::make_unique<Problem>();
  const io::Section root = problem->read_root(document, {"icon"});
  const io::Section any(
      root["mesh"], {"type", "levels", "shuffle", "rhombi", "edge_length", "bisections", "radius"});
  const auto length = [](const io::Entry& entry) {
    if (entry.positive() < 1e-9 || entry.positive() > 1e12)
      entry.refuse("must be from 1e-9 to 1e12 m");
    return entry.positive();
  };
  if (any["type"].choice({"plane", "sphere"}) == 0) {
    const io::Section plane(any, {"type", "levels", "shuffle", "rhombi", "edge_length"});
    const mesh::GlobalId n = plane["rhombi"].list(2)[0].integer(3, 1'000'000);
    const mesh::GlobalId m = plane["rhombi"].list(2)[1].integer(3, 1'000'000);
    problem->grid =
        mesh::triangle_plane(n, m, length(plane.get("edge_length", 1 / static_cast<double>(n))));
  } else {
    const io::Section sphere(any, {"type", "levels", "shuffle", "bisections", "radius"});
    problem->grid = mesh::triangle_sphere(static_cast<int>(sphere["bisections"].integer(0, 13)),
                                          length(sphere.get("radius", 1.0)));
  }
  problem->levels = static_cast<int>(any.get("levels", 1).integer(1, 4096));
  problem->shuffles_edges = any.get("shuffle", false).is_true();

  const io::Section section(root["icon"], {"viscosity", "initial", "sampling", "exact"});
  problem->viscosity = section["viscosity"].positive();
  problem->initial = workloads::read_formulas(section["initial"], {"x", "y", "z", "t", "level"});
  problem->averages = section.get("sampling", "midpoint").choice({"midpoint", "average"}) == 1;
  problem->is_exact = section.get("exact", false).is_true();
  problem->read_time(root);
  return problem;
}

std::string benchmark(const mesh::GridIndex& grid) {
  return fmt::format(R"toml(
mesh = {{ type = "plane", rhombi = [{}, {}], levels = {}, edge_length = 1 }}
icon = {{ viscosity = 1, initial = ["sin(1.3 * x + 0.7 * y + level)", "0.5", "0"] }})toml",
                     grid[0], grid[1], grid[2]);
}

/// The blocks are strips across the second side. The levels stay as they are.
mesh::GridIndex repeated(mesh::GridIndex part, int ranks) {
  return {part[0], part[1] * ranks, part[2]};
}

const workloads::Registration registration({.name = "icon",
                                            .read = read_problem,
                                            .benchmark_size = {{128, 128, 32}, 200},
                                            .benchmark_text = benchmark,
                                            .repeated = repeated});

}  // namespace
}  // namespace starsem::icon
