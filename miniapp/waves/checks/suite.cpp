#include "miniapp/waves/checks/suite.hpp"

#include <fmt/format.h>

namespace starsem::waves {
namespace {

using mesh::GridIndex;

/// Along one axis, in metres.
double side_of(const GridIndex& grid, int axis) { return 1000 * static_cast<double>(grid[axis]); }

/// A top layer of 1/`parts` of the elements' height.
std::string top_range(const GridIndex& grid, int parts) {
  return fmt::format("z_range = [{}, {}]", 1000 * (grid[2] - grid[2] / parts), side_of(grid, 2));
}

constexpr std::string_view plain_rock = "density = 2700, vp = 6000, vs = 3500";

BenchmarkChanges layers_of(const GridIndex& grid, std::string_view more) {
  return {.overrides = {fmt::format(
              "material = [{{ {1}{0} }}, {{ {2}, density = 2500, vp = 5000, vs = 2900{0} }}, "
              "{{ {3}, density = 2200, vp = 4000, vs = 2200{0} }}]",
              more, plain_rock, top_range(grid, 2), top_range(grid, 4))},
          .is_rough = false};
}

BenchmarkChanges layered(const GridIndex& grid) { return layers_of(grid, ""); }
BenchmarkChanges layered_q(const GridIndex& grid) { return layers_of(grid, ", q_mu = 50"); }
BenchmarkChanges stormer3(const GridIndex& /*grid*/) { return {{"time.scheme=stormer3"}}; }
BenchmarkChanges curved(const GridIndex& /*grid*/) {
  return {.listing = mesh::ListingStyle::curved};
}
BenchmarkChanges shuffled(const GridIndex& /*grid*/) {
  return {.listing = mesh::ListingStyle::shuffled};
}
BenchmarkChanges movie(const GridIndex& /*grid*/) { return {{"snapshots.surface_every = 20"}}; }

BenchmarkChanges vti(const GridIndex& /*grid*/) {
  return {{"material = [{ density = 2700, vpv = 5800, vph = 6000, vsv = 3300, vsh = 3500 }]"}};
}

BenchmarkChanges water(const GridIndex& grid) {
  return {{fmt::format("material = [{{ {} }}, {{ {}, density = 1020, vp = 1500, vs = 0 }}]",
                       plain_rock, top_range(grid, 4))}};
}

/// A sixteenth of the elements at each of five sides. It ends short of their inner faces, which the
/// ripple moves.
BenchmarkChanges pml(const GridIndex& grid) {
  const mesh::GlobalId layers = std::max<mesh::GlobalId>(1, std::ranges::min(grid) / 16);
  return {{R"(boundary = { pml = ["xmin", "xmax", "ymin", "ymax", "zmin"] })",
           fmt::format("pml.thickness = {}", 1000 * layers - 150)}};
}

/// A list with 100 × 100 entries for 64 × 64 elements. entry(n, a, b) gets the places along the two
/// axes, from 0 to 1.
template <class Entry>
std::string spread(std::string_view key, mesh::GlobalId columns, mesh::GlobalId rows,
                   const Entry& entry) {
  const auto across = std::llround(static_cast<double>(columns) * 100 / 64);
  const auto down = std::llround(static_cast<double>(rows) * 100 / 64);
  const auto share = [](long long i, long long of) {
    return (static_cast<double>(i) + 0.5) / static_cast<double>(of);
  };
  std::string list = fmt::format("{} = [", key);
  for (long long n = 0; n < across * down; ++n)
    list += entry(n, share(n % across, across), share(n / across, down)) + ",\n";
  return list + "]";
}

/// A vertical fault, along which a rupture runs.
BenchmarkChanges sources(const GridIndex& grid) {
  return {{spread("source", grid[0], grid[2], [&](long long /*n*/, double x, double z) {
    return fmt::format(
        R"({{ position = [{}, {}, {}], moment = {{ xy = 1e12 }}, wavelet = {{ type = "ricker", frequency = 1, delay = {} }} }})",
        (0.2 + 0.6 * x) * side_of(grid, 0), 0.498 * side_of(grid, 1),
        (0.3 + 0.6 * z) * side_of(grid, 2), 1.2 + x);
  })}};
}

BenchmarkChanges receivers(const GridIndex& grid) {
  const auto entry = [&](long long n, double x, double y) {
    return fmt::format(R"({{ name = "XX.S{}", position = [{}, {}, {}] }})", n,
                       (0.02 + 0.96 * x) * side_of(grid, 0), (0.02 + 0.96 * y) * side_of(grid, 1),
                       side_of(grid, 2));
  };
  return {{spread("receiver", grid[0], grid[1], entry), R"(output.formats = ["asdf"])"}};
}

}  // namespace

io::Case SuiteRow::case_of(const SuiteSize& size) const {
  const double scale = benchmark == "adjoint" ? 0.75 : 4.0 / degree;
  GridIndex grid = size.grid;
  for (mesh::GlobalId& count : grid) count = std::llround(scale * static_cast<double>(count));
  BenchmarkChanges own = changes != nullptr ? changes(grid) : BenchmarkChanges{};
  own.overrides.push_back(fmt::format("mesh.degree = {}", degree));
  return benchmark_case(benchmark, grid, length * size.steps, own);
}

/// The adjoint is last, because it takes most of the memory that is free.
const std::vector<SuiteRow>& suite_rows() {
  static const std::vector<SuiteRow> rows{
      {.name = "elastic"},
      {.name = "acoustic", .benchmark = "acoustic"},
      {.name = "attenuation", .benchmark = "attenuation"},
      {.name = "attenuation-fp16", .benchmark = "attenuation", .storage = Storage::fp16},
      {.name = "layered", .changes = layered},
      {.name = "layered-q", .changes = layered_q},
      {.name = "stormer3", .changes = stormer3},
      {.name = "deterministic", .is_deterministic = true},
      {.name = "fp64", .precision = Precision::fp64},
      {.name = "degree-2", .degree = 2},
      {.name = "degree-3", .degree = 3},
      {.name = "degree-5", .degree = 5},
      {.name = "degree-6", .degree = 6},
      {.name = "degree-7", .degree = 7},
      {.name = "vti", .changes = vti},
      {.name = "curved", .changes = curved},
      {.name = "shuffled", .changes = shuffled},
      {.name = "water", .changes = water},
      {.name = "pml", .changes = pml},
      {.name = "sources", .changes = sources},
      {.name = "receivers", .changes = receivers, .length = 3, .writes_results = true},
      {.name = "movie", .changes = movie, .length = 3, .writes_results = true},
      {.name = "adjoint", .benchmark = "adjoint", .length = 4}};
  return rows;
}

}  // namespace starsem::waves
