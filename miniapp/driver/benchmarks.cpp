#include "miniapp/driver/benchmarks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "miniapp/waves/checks/benchmark.hpp"
#include "miniapp/waves/input/case_file.hpp"
#include "miniapp/waves/model/globe.hpp"

namespace starsem::driver {
namespace {

constexpr std::string_view fault =
    "xx = -0.6e15, yy = -0.4e15, zz = 1e15, xy = -0.5e15, xz = -0.7e15, yz = -0.3e15";

/// The least that gives the globe below so many elements.
int globe_side(mesh::GlobalId elements) {
  const waves::Strata strata =
      waves::survey(waves::prem(/*is_transverse=*/true, /*has_crust=*/true));
  int side = 1;
  for (int more = io::max_globe_side / 2; more > 0; more /= 2) {
    if (waves::globe_elements(strata, side + more - 1) < elements) side += more;
  }
  return side;
}

/// The Earth with every switch on, in at least as many elements as the grid has.
std::string globe_text(const mesh::GridIndex& grid, int steps) {
  return fmt::format(
      R"(mesh = {{ type = "globe", elements = {} }}
globe = {{ model = "prem_transverse", gravity = true, rotation = true, ocean = true, attenuation = true }}
time = {{ steps = {}, start = 0 }}
receiver = [{{ name = "XX.S1", latitude = 48, longitude = 8 }}, {{ name = "XX.S2", latitude = 35, longitude = -106 }},
            {{ name = "XX.S3", latitude = -33, longitude = 117 }}, {{ name = "XX.S4", latitude = -65, longitude = -64 }}]
[[source]]
latitude = -14
longitude = -67
depth = 300e3
moment = {{ {} }}
wavelet = {{ type = "ricker", frequency = 0.01, delay = 120 }})",
      globe_side(mesh::GridRange{{}, grid}.size()), steps, fault);
}

/// Elements of a kilometre, five absorbing faces, a moment source and four receivers.
std::string box_text(std::string_view name, const mesh::GridIndex& grid, int steps) {
  const bool is_fluid = name == "acoustic";
  std::string material =
      is_fluid ? "density = 1000, vp = 1500, vs = 0" : "density = 2700, vp = 6000, vs = 3500";
  if (name == "attenuation") material += ", q_mu = 50, q_kappa = 200";
  const auto at = [&](double x, double y, double z) {
    return fmt::format("[{}, {}, {}]", 1000 * x * static_cast<double>(grid[0]),
                       1000 * y * static_cast<double>(grid[1]),
                       1000 * z * static_cast<double>(grid[2]));
  };
  return fmt::format(
      R"(mesh = {{ size = {}, elements = [{}] }}
material = [{{ {} }}]
boundary.absorbing = ["xmin", "xmax", "ymin", "ymax", "zmin"]
time = {{ steps = {}, start = 0 }}
receiver = [{{ name = "XX.S1", position = {} }}, {{ name = "XX.S2", position = {} }},
            {{ name = "XX.S3", position = {} }}, {{ name = "XX.S4", position = {} }}]
[[source]]
position = {}
moment = {{ {} }}
wavelet = {{ type = "ricker", frequency = 1, delay = 1.2 }})",
      at(1, 1, 1), fmt::join(grid, ", "), material, steps, at(0.72, 0.61, 1), at(0.26, 0.21, 1),
      at(0.48, 0.77, 0.71), at(0.77, 0.33, 0.3), at(0.39, 0.46, 0.53),
      is_fluid ? "xx = 1e12, yy = 1e12, zz = 1e12" : fault);
}

}  // namespace

io::Case benchmark_case(std::string_view name, const mesh::GridIndex& grid, int steps,
                        const std::vector<std::string>& overrides) {
  const std::string text = name == "globe" ? globe_text(grid, steps) : box_text(name, grid, steps);
  io::Case input = io::read_case(io::parse_document(text, "the benchmark", overrides));
  if (name != "globe") input.problem = waves::roughened(input.problem, input.box);
  return input;
}

}  // namespace starsem::driver
