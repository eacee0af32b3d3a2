#include <fmt/format.h>

#include "miniapp/fd2d/problem.hpp"
#include "miniapp/waves/input/checks.hpp"
#include "miniapp/waves/input/sections.hpp"
#include "miniapp/workloads/case_tables.hpp"

namespace starsem::workloads {
namespace {

fd2d::Both<double> pair_of(const io::Entry& entry) {
  return {entry.list(2)[0].number(), entry.list(2)[1].number()};
}

void read_grid(const io::Section& root, fd2d::Problem& problem) {
  const io::Section mesh(root["mesh"], {"cells", "spacing", "origin"});
  problem.spacing = mesh["spacing"].positive();
  problem.corner = pair_of(mesh.get("origin", toml::array{0, 0}));
  const io::Section boundary(root.get("boundary", toml::table{}), {"periodic", "border"});
  const io::Entry border = boundary.get("border", 30);
  problem.border.fill(static_cast<int>(border.integer(1, 100'000)));
  for (const io::Entry& axis : boundary.get("periodic", toml::array{}).list())
    problem.border[axis.choice({"x", "z"})] = 0;
  for (const int a : {0, 1}) {
    problem.cells[a] = static_cast<int>(mesh["cells"].list(2)[a].integer(4, 10'000'000));
    if (2 * problem.border[a] < problem.cells[a]) continue;
    border.refuse(
        fmt::format("two borders of {} cells fill all {} along {}; narrow them, or add cells",
                    problem.border[a], problem.cells[a], "xz"[a]));
  }
}

fd2d::Both<double> position_in(const fd2d::Problem& problem, const io::Entry& entry) {
  const auto [x, z] = pair_of(entry);
  const auto& [nx, nz] = problem.cells;
  const auto& [bx, bz] = problem.border;
  const Point low = problem.position(bx, bz);
  const Point high = problem.position(bx > 0 ? nx - 1 - bx : nx, bz > 0 ? nz - 1 - bz : nz);
  if (x < low.x || x > high.x || z < low.z || z > high.z) {
    entry.refuse(fmt::format(
        "outside the grid, or in its absorbing border. Move it to within x {} to {}, z {} to {}",
        low.x, high.x, low.z, high.z));
  }
  return {x, z};
}

fd2d::Source read_line_source(const io::Entry& entry, const fd2d::Problem& problem,
                              const io::Path& folder) {
  const io::Section section(entry, {"position", "force", "moment", "wavelet"});
  const bool is_force = section.has_first_of("force", "moment");
  fd2d::Source source{
      position_in(problem, section["position"]), {}, io::read_wavelet(section["wavelet"], folder)};
  if (is_force) {
    std::ranges::copy(pair_of(section["force"]), source.strength.begin());
    return source;
  }
  const io::Words parts{"xx", "xz", "zz"};
  const io::Section moment(section["moment"], parts);
  for (int n = 0; n < 3; ++n) source.strength[2 + n] = moment.get(parts[n], 0.0).number();
  return source;
}

void read_line_receivers(const io::Entry& list, fd2d::Problem& problem) {
  io::StationNames names;
  for (const io::Entry& entry : list.list()) {
    const io::Section section(entry, {"name", "position"});
    const std::string name = section["name"].text();
    names.add(name, section["name"].place());
    problem.receivers.push_back({name, position_in(problem, section["position"])});
  }
}

}  // namespace

std::unique_ptr<Problem> read_fd2d(const io::Entry& document, const io::Path& folder) {
  const io::Section root(document,
                         root_keys({"material", "boundary", "initial", "source", "receiver"}));
  auto problem = std::make_unique<fd2d::Problem>();
  read_grid(root, *problem);
  const io::Section material(root["material"], {"density", "vp", "vs"});
  problem->density = read_formula(material["density"], {"x", "z"});
  problem->vp = read_formula(material["vp"], {"x", "z"});
  problem->vs = read_formula(material["vs"], {"x", "z"});

  io::Words fields;
  for (const fd2d::Component& component : fd2d::components) fields.emplace_back(component.name);
  const io::Section initial(root.get("initial", toml::table{}), fields);
  for (std::size_t n = 0; n < fields.size(); ++n) {
    if (const auto entry = initial.find(fields[n]))
      problem->initial[n] = read_formula(*entry, {"x", "z", "t"});
  }

  double start = 0;
  for (const io::Entry& entry : root.get("source", toml::array{}).list()) {
    problem->sources.push_back(read_line_source(entry, *problem, folder));
    start = std::min(start, waves::onset(problem->sources.back().wavelet));
  }
  if (problem->sources.empty() && initial.table().empty())
    root.refuse("nothing would move; add a [[source]] or an [initial] field");
  read_line_receivers(root.get("receiver", toml::array{}), *problem);
  const io::Entry first = read_time(root, *problem, start);
  for (std::size_t s = 0; s < problem->sources.size(); ++s)
    io::require_whole(problem->sources[s].wavelet, fmt::format("source[{}]", s), first);
  return problem;
}

}  // namespace starsem::workloads
