// The elements of a box that resolve a frequency, from the speeds in a sample of its materials.
#include <fmt/format.h>

#include <algorithm>

#include "mesh/generators/levels.hpp"
#include "mesh/geometry/quadrature.hpp"
#include "mesh/geometry/quality.hpp"
#include "miniapp/waves/input/medium/layers.hpp"
#include "miniapp/waves/input/medium/material.hpp"

namespace starsem::io {
namespace {

constexpr int sampled_columns = 32, sampled_layers = 64;
constexpr std::size_t most_doublings = 6;

/// A thin layer of the flat box, and the largest elements that will do in it.
struct Slab {
  double low, high;
  bool is_under_level;  ///< its top has faces in any case
  double width, height;
};

/// From the highest down.
using Slabs = std::vector<Slab>;

/// The sample has the corners of its elements, from just inside.
void sample(const mesh::Element& element, const waves::Model& model, double edge_per_speed,
            Slab& slab) {
  static const Basis<double> corners = mesh::gll_basis(1);
  mesh::for_each_reference_point(corners, [&](int /*point*/, const mesh::Point& r, double /*w*/) {
    const double edge = edge_per_speed * model(element, element.position(0.999 * r)).slow_speed();
    const auto [xi, eta, zeta] = element.tangents(r);
    slab.width =
        std::min({slab.width, edge * xi.x / mesh::length(xi), edge * eta.y / mesh::length(eta)});
    slab.height = std::min(slab.height, edge * (slab.high - slab.low) / (2 * zeta.z));
  });
}

/// `probe` is a case of its own, because the materials are read for a mesh.
Slabs sample_slabs(const Section& root, const Section& mesh, const std::vector<double>& levels,
                   Reading probe) {
  const std::vector<Section> sections = material_sections(root);
  const bool varies = mesh.find("topography") || mesh.find("interfaces") ||
                      std::ranges::any_of(sections, [](const Section& any) {
                        return any.find("grid").has_value();
                      });
  mesh::Box& box = probe.box;
  const double step = box.size.z / sampled_layers;
  box.levels = mesh::planes_through(box.origin.z, box.origin.z + box.size.z, levels,
                                    [&](double /*z*/) { return step; });
  if (box.levels.size() < 2) mesh.refuse("the box has no height");
  const mesh::GlobalId side = varies ? sampled_columns : 1;
  box.elements = {side, side, std::ssize(box.levels) - 1};
  read_relief(mesh, probe);
  const mesh::BoxMesh elements(box, probe.relief);

  std::vector<waves::Model> model_of_layer(box.elements[2]);
  for (const Section& section : sections) {
    if (const auto model = section.find("model"))
      model->refuse("is for one mesh; give that mesh's keys, and not mesh.frequency");
    const waves::Model model = read_material(section, probe).model;
    const auto [low, high] = read_z_range(section);
    for (std::size_t k = 0; k < model_of_layer.size(); ++k) {
      const double centre = (box.levels[k] + box.levels[k + 1]) / 2;
      if (low <= centre && centre <= high) model_of_layer[k] = model;
    }
  }
  const double edge_per_speed =
      mesh::resolved_frequency(1, probe.problem.degree, 1) / mesh["frequency"].positive();
  Slabs slabs;
  for (mesh::GlobalId k = box.elements[2] - 1; k >= 0; --k) {
    const double top = box.levels[k + 1];
    const bool is_level = slabs.empty() || std::ranges::count(levels, top) > 0;
    Slab slab{box.levels[k], top, is_level, max_coordinate, max_coordinate};
    for (mesh::GlobalId column = 0; column < side * side && model_of_layer[k]; ++column)
      sample(elements.element(k * side * side + column), model_of_layer[k], edge_per_speed, slab);
    slabs.push_back(slab);
  }
  return slabs;
}

/// Forgives rounding, so that a length of just so many pieces takes no more.
double pieces(double length, double piece) {
  return std::max(1.0, std::ceil(length / piece - 1e-6));
}

/// The fewest elements, given where they coarsen.
struct Sizing {
  Sizing(const Slabs& slabs, const mesh::Box& box, std::vector<double> levels)
      : coarsenings(std::move(levels)) {
    const auto doublings_over = [&](double z) {
      return static_cast<int>(std::ranges::count_if(coarsenings, [&](double c) { return c >= z; }));
    };
    double width = HUGE_VAL;
    for (const Slab& slab : slabs) {
      width = std::min(width, std::ldexp(slab.width, -doublings_over(slab.high)));
      if (slab.is_under_level || std::ranges::count(coarsenings, slab.high) > 0)
        layers.push_back(slab);
      layers.back().low = slab.low;
      layers.back().height = std::min(layers.back().height, slab.height);
    }
    const double coarsest = std::ldexp(1, static_cast<int>(coarsenings.size()));
    for (const int axis : {0, 1})
      across[axis] = coarsest * pieces(box.size[axis], coarsest * width);

    // The two layers of a coarsening have as many elements as nine of the coarse ones do.
    double per_column = 0;
    for (int d = 1; d <= std::ssize(coarsenings); ++d) per_column += std::ldexp(7, -2 * d);
    for (Slab& layer : layers) {
      const int doublings = doublings_over(layer.high);
      if (doublings > 0) {
        const double floor =
            doublings < std::ssize(coarsenings) ? coarsenings[doublings] : box.origin.z;
        layer.height = std::min(layer.height, (coarsenings[doublings - 1] - floor) / 2);
      }
      per_column += std::ldexp(count_in(layer), -2 * doublings);
    }
    work = per_column * across[0] * across[1] *
           std::max(across[0] / box.size.x, across[1] / box.size.y);
  }

  static double count_in(const Slab& layer) { return pieces(layer.high - layer.low, layer.height); }

  std::vector<double> coarsenings;
  Slabs layers;
  std::array<double, 2> across{};
  double work = 0;  ///< the elements, times a measure of the steps
};

/// Where elements of this width at the top can double, as high up as leaves no thin layer.
std::vector<double> coarsenings_from(double width, const Slabs& slabs) {
  std::vector<double> levels;
  for (auto slab = slabs.begin() + 1; slab < slabs.end() && levels.size() < most_doublings;
       ++slab) {
    const double z = slab->high;
    const auto is_too_slow = [&](const Slab& lower) { return lower.width < 2 * width; };
    const auto is_too_near = [&](const Slab& other) {
      return other.is_under_level && std::abs(other.high - z) < width;
    };
    const bool has_room =
        z - slabs.back().low >= 4 * width && (levels.empty() || levels.back() - z >= 2 * width);
    if (!has_room || std::any_of(slab, slabs.end(), is_too_slow) ||
        (!slab->is_under_level && std::ranges::any_of(slabs, is_too_near)))
      continue;
    levels.push_back(z);
    width *= 2;
  }
  return levels;
}

/// Narrower elements at the top may be able to double sooner.
Sizing cheapest_sizing(const Slabs& slabs, const mesh::Box& box) {
  Sizing best(slabs, box, {});
  const double widest = std::ranges::min(slabs, {}, &Slab::width).width;
  for (int twentieths = 20; twentieths > 10; --twentieths) {
    for (auto levels = coarsenings_from(widest * twentieths / 20, slabs); !levels.empty();
         levels.pop_back()) {
      if (Sizing other(slabs, box, levels); other.work < best.work) best = std::move(other);
    }
  }
  return best;
}

}  // namespace

void size_for_frequency(const Section& root, const Section& mesh, const Reading& input) {
  for (const char* key : {"elements", "layers"}) {
    if (const auto other = mesh.find(key))
      other->refuse("does not go with mesh.frequency, which chooses it; leave one out");
  }
  toml::table& table = mesh.table();
  table.insert("elements", toml::array{1, 1, 1});
  Reading probe = input;
  const mesh::Box box = probe.box = read_box(mesh);
  const std::vector<double> given = read_coarsenings(mesh, box);
  std::vector<double> levels = read_levels(root, mesh);
  levels.insert(levels.end(), given.begin(), given.end());
  const Slabs slabs = sample_slabs(root, mesh, levels, std::move(probe));
  const toml::array* periodic = root.table()["boundary"]["periodic"].as_array();
  const bool is_free = !mesh.find("coarsen_below") && (periodic == nullptr || periodic->empty());
  const Sizing sizing = is_free ? cheapest_sizing(slabs, box) : Sizing(slabs, box, given);

  const auto whole = [&](double count) {
    if (!(count <= max_elements_per_axis)) {
      mesh["frequency"].refuse(
          fmt::format("needs {:.3g} elements along an axis, and the limit is {}; lower it, or take "
                      "a smaller box",
                      count, max_elements_per_axis));
    }
    return static_cast<std::int64_t>(count);
  };
  toml::array layers;
  double total = 0;
  for (const Slab& layer : sizing.layers) {
    total += Sizing::count_in(layer);
    layers.push_back(toml::table{{"z_range", toml::array{layer.low, layer.high}},
                                 {"elements", whole(Sizing::count_in(layer))}});
  }
  table.insert_or_assign(
      "elements", toml::array{whole(sizing.across[0]), whole(sizing.across[1]), whole(total)});
  if (layers.size() > 1) table.insert("layers", std::move(layers));
  toml::array coarsenings;
  for (const double z : sizing.coarsenings) coarsenings.push_back(z);
  if (!coarsenings.empty()) table.insert("coarsen_below", std::move(coarsenings));
  table.erase("frequency");
}

}  // namespace starsem::io
