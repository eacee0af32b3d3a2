#include "miniapp/waves/input/medium/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "mesh/generators/levels.hpp"
#include "miniapp/waves/input/medium/material.hpp"

namespace starsem::io {
namespace {

constexpr std::size_t max_coarsenings = 9;
constexpr std::size_t max_counted_layers = 1000;

/// An entry of `layers`.
struct CountedLayer {
  double low, high, thickness;
};

std::vector<CountedLayer> read_counted_layers(const Section& mesh, const mesh::Box& box) {
  const std::optional<Entry> list = mesh.find("layers");
  if (!list) return {};
  if (list->list().size() > max_counted_layers)
    list->refuse(fmt::format("the limit is {}", max_counted_layers));
  const double top = box.origin.z + box.size.z;
  std::vector<CountedLayer> layers;
  std::int64_t total = 0;
  for (const Entry& entry : list->list()) {
    const Section layer(entry, {"z_range", "elements"});
    const Entry range = layer["z_range"];
    const auto [low, high] = read_z_range(layer);
    const std::int64_t count = layer["elements"].integer(1, max_elements_per_axis);
    const double thickness = (high - low) / static_cast<double>(count);
    const double slack = mesh::level_tolerance * thickness;
    if (!std::isnormal(slack) || low < box.origin.z - slack || high > top + slack)
      range.refuse(fmt::format("must be in the flat box, from {} to {}", box.origin.z, top));
    total += count;
    if (total > max_elements_per_axis)
      list->refuse(fmt::format("the limit is {} layers of elements", max_elements_per_axis));
    layers.push_back({low, high, thickness});
  }
  return layers;
}

/// Where no layer has a count, it doubles below each coarsening, but leaves that its two layers.
double thickness_at(double z, const mesh::Box& box, const std::vector<CountedLayer>& layers,
                    const std::vector<double>& coarsenings) {
  double thickness = HUGE_VAL;
  for (const CountedLayer& layer : layers) {
    if (layer.low <= z && z <= layer.high) thickness = std::min(thickness, layer.thickness);
  }
  if (thickness < HUGE_VAL) return thickness;
  thickness = box.size.z / static_cast<double>(box.elements[2]);
  const auto next = std::ranges::lower_bound(coarsenings, z, std::greater{});
  if (next == coarsenings.begin()) return thickness;
  const double floor = next == coarsenings.end() ? box.origin.z : *next;
  return std::min(std::ldexp(thickness, static_cast<int>(next - coarsenings.begin())),
                  (next[-1] - floor) / 2);
}

std::vector<mesh::GlobalId> planes_of(const std::vector<double>& coarsenings, const Section& mesh,
                                      const mesh::Box& box) {
  std::vector<mesh::GlobalId> planes;
  for (mesh::GlobalId below = 0; const double z : coarsenings | std::views::reverse) {
    planes.push_back(mesh::nearest_plane(box, z));
    if (planes.back() - std::exchange(below, planes.back()) >= 2) continue;
    mesh["coarsen_below"].refuse(
        fmt::format("the elements need two layers below z = {} in which to widen, before the next "
                    "such level or the bottom; give that layer more elements",
                    z));
  }
  const int factor = 1 << coarsenings.size();
  if (box.elements[0] % factor != 0 || box.elements[1] % factor != 0) {
    mesh["elements"].refuse(fmt::format(
        "each level of coarsen_below halves the first two counts, so make them multiples of {}",
        factor));
  }
  return planes;
}

}  // namespace

std::vector<double> read_levels(const Section& root, const Section& mesh) {
  std::vector<double> levels;
  if (const std::optional<Entry> interfaces = mesh.find("interfaces")) {
    for (const Entry& entry : interfaces->list())
      levels.push_back(Section(entry, {"z", "path"})["z"].number());
  }
  if (const std::optional<Entry> listed = mesh.find("levels")) {
    for (const Entry& z : listed->list()) levels.push_back(z.number());
  }
  std::set<double> limits;  // that no later material hides
  for (const Section& material : material_sections(root)) {
    const auto [low, high] = read_z_range(material);
    limits.erase(limits.lower_bound(low), limits.upper_bound(high));
    limits.insert({low, high});
  }
  levels.insert(levels.end(), limits.begin(), limits.end());
  return levels;
}

std::vector<double> read_coarsenings(const Section& mesh, const mesh::Box& box) {
  const std::optional<Entry> list = mesh.find("coarsen_below");
  if (!list) return {};
  const double top = box.origin.z + box.size.z;
  std::set<double> levels;
  for (const Entry& z : list->list()) {
    if (z.number() <= box.origin.z || z.number() >= top)
      z.refuse(fmt::format("must be inside the flat box, between {} and {}", box.origin.z, top));
    if (!levels.insert(z.number()).second) z.refuse("is listed twice");
  }
  if (levels.size() > max_coarsenings)
    list->refuse(fmt::format("the limit is {}", max_coarsenings));
  return {levels.rbegin(), levels.rend()};
}

std::vector<mesh::GlobalId> read_layers(const Section& root, const Section& mesh, mesh::Box& box) {
  std::vector<double> levels = read_levels(root, mesh);
  const std::vector<CountedLayer> layers = read_counted_layers(mesh, box);
  const std::vector<double> coarsenings = read_coarsenings(mesh, box);
  if (layers.empty() && coarsenings.empty()) {
    box = mesh::with_levels(box, levels);
    return {};
  }
  for (const CountedLayer& layer : layers) levels.insert(levels.end(), {layer.low, layer.high});
  levels.insert(levels.end(), coarsenings.begin(), coarsenings.end());
  box.levels = mesh::planes_through(box.origin.z, box.origin.z + box.size.z, levels, [&](double z) {
    return thickness_at(z, box, layers, coarsenings);
  });
  if (box.levels.size() < 2 || std::ranges::adjacent_find(box.levels) != box.levels.end())
    mesh.refuse("a layer of elements is too thin to have any height; give it fewer");
  box.elements[2] = std::ssize(box.levels) - 1;
  return planes_of(coarsenings, mesh, box);
}

}  // namespace starsem::io
