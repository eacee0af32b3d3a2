#include "miniapp/icon/problem.hpp"
#include "miniapp/workloads/case_tables.hpp"

namespace starsem::workloads {

std::unique_ptr<Problem> read_icon(const io::Entry& document) {
  const io::Section root(document, root_keys({"icon"}));
  auto problem = std::make_unique<icon::Problem>();
  const io::Section any(
      root["mesh"], {"type", "levels", "shuffle", "rhombi", "edge_length", "bisections", "radius"});
  const auto length = [](const io::Entry& entry) {
    if (entry.positive() < 1e-9 || entry.positive() > 1e12)
      entry.refuse("must be from 1e-9 to 1e12 m");
    return entry.positive();
  };
  if (any["type"].choice({"plane", "sphere"}) == 0) {
    const io::Section plane(any, {"type", "levels", "shuffle", "rhombi", "edge_length"});
    const GlobalId n = plane["rhombi"].list(2)[0].integer(3, 1'000'000);
    const GlobalId m = plane["rhombi"].list(2)[1].integer(3, 1'000'000);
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
  read_formulas<3>(section["initial"], {"x", "y", "z", "t", "level"}, problem->initial.data());
  problem->averages = section.get("sampling", "midpoint").choice({"midpoint", "average"}) == 1;
  problem->is_exact = section.get("exact", false).is_true();
  read_time(root, *problem);
  return problem;
}

}  // namespace starsem::workloads
