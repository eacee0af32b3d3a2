#include "miniapp/workloads/benchmarks.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace starsem::workloads {

BenchmarkSize default_size(std::string_view workload) {
  if (workload == "transport") return {{16, 16, 16}, 50};
  if (workload == "flow") return {{8, 8, 8}, 20};
  if (workload == "fd2d") return {{1024, 1024, 1}, 200};
  return {{128, 128, 32}, 200};
}

mesh::GridIndex repeated_grid(std::string_view workload, const mesh::GridIndex& part, int ranks) {
  if (workload == "transport" || workload == "flow") return mesh::repeated(part, ranks);
  // Their blocks are strips, across x in fd2d and across the second side in icon.
  mesh::GridIndex grid = part;
  grid[workload == "fd2d" ? 0 : 1] *= ranks;
  return grid;
}

std::string benchmark_text(std::string_view workload, const BenchmarkSize& size) {
  const auto [a, b, c] = size.grid;
  std::string text = fmt::format("workload = \"{}\"\ntime.steps = {}\n", workload, size.steps);
  if (workload == "icon") {
    return text + fmt::format(R"toml(
mesh = {{ type = "plane", rhombi = [{}, {}], levels = {}, edge_length = 1 }}
icon = {{ viscosity = 1, initial = ["sin(1.3 * x + 0.7 * y + level)", "0.5", "0"] }})toml",
                              a, b, c);
  }
  if (workload == "fd2d") {
    const auto at = [&](double x, double z) {
      return fmt::format("[{}, {}]", 10 * x * static_cast<double>(size.grid[0] - 1),
                         10 * z * static_cast<double>(size.grid[1] - 1));
    };
    return text + fmt::format(R"toml(
time.start = 0
mesh = {{ cells = [{}, {}], spacing = 10 }}
boundary.border = {}
material = {{ density = 2500, vp = "4000 + 500 * sin(0.003 * x + 0.005 * z)", vs = 2000 }}
initial.velocity_x = "1e-3 * sin(0.04 * x + 0.07 * z)"
receiver = [{{ name = "XX.S1", position = {} }}, {{ name = "XX.S2", position = {} }}]
[[source]]
position = {}
moment = {{ xx = 1e7, zz = 1e7 }}
wavelet = {{ type = "ricker", frequency = 10, delay = 0.12 }})toml",
                              a, b, std::clamp<mesh::GlobalId>(std::min(a, b) / 5, 1, 30),
                              at(0.6, 0.6), at(0.4, 0.55), at(0.45, 0.5));
  }

  // Drifting vortices, about eight elements long, on elements that are no parallelepipeds.
  const auto matter = [](char axis, mesh::GlobalId count) {
    return fmt::format("(2 * pi * {} * {} / {})", axis, (count + 7) / 8, count);
  };
  text += fmt::format(
      "mesh = {{ size = [{0}, {1}, {2}], elements = [{0}, {1}, {2}], ripple = true }}\n", a, b, c);
  const std::string vortices =
      fmt::format(R"(["1 + sin{0} * cos{1} * cos{2}", "0.3 - cos{0} * sin{1} * cos{2}", 0.2])",
                  matter('x', a), matter('y', b), matter('z', c));
  if (workload == "flow") return text + "flow = { viscosity = 0.05, initial = " + vortices + " }";
  return text + fmt::format(R"toml(boundary.periodic = ["x", "y", "z"]
transport = {{ conductivity = 0.05, velocity = {}, initial = "cos{} * sin{} + sin{}" }})toml",
                            vortices, matter('x', a), matter('y', b), matter('z', c));
}

}  // namespace starsem::workloads
