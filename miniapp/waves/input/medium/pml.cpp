#include "miniapp/waves/input/medium/pml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "mesh/geometry/quality.hpp"

namespace starsem::io {
namespace {

using mesh::GlobalId;
using mesh::Point;

/// In a layer that is thinner, against its elements' longest edges, the full damping would make the
/// mesh's own waves grow.
constexpr int edges_across_pml = 4;

Section pml_section(const Section& root) {
  return {root.get("pml", toml::table{}), {"elements", "thickness", "frequency", "friction"}};
}

/// As mesh::box_faces numbers them.
std::vector<int> pml_sides(const Section& root, const Reading& input) {
  std::vector<int> sides;
  for (const int face : input.problem.faces_of("pml")) {
    const std::string& name = input.boundary_names[face];
    const auto* side = std::ranges::find(mesh::box_faces, name);
    if (side == mesh::box_faces.end()) {
      root["boundary"].refuse(fmt::format(
          "pml has '{}', but a layer lies across an axis; name its surfaces xmin, xmax, ymin, "
          "ymax, zmin or zmax",
          name));
    }
    sides.push_back(static_cast<int>(side - mesh::box_faces.begin()));
  }
  return sides;
}

Point nearest_within(const mesh::Bounds& bounds, Point x) {
  for (int a = 0; a < 3; ++a) x[a] = std::clamp(x[a], bounds.low[a], bounds.high[a]);
  return x;
}

/// A grid tells water from rock at an element's centre. That of an added element moves to the
/// stated side, or to the middle of the nearest stated layer.
mesh::Element moved_within(const mesh::Bounds& bounds, mesh::Element element) {
  Point& centre = element.shape.centre;
  const Point within = nearest_within(bounds, centre);
  const double rise = within.z - centre.z;
  centre = within + Point{0, 0, rise == 0 ? 0 : std::copysign(element.reach().z, rise)};
  return element;
}

double width_at(const mesh::Box& box, int side) {
  const int axis = side / 2;
  const GlobalId last = side % 2 == 0 ? 0 : box.elements[axis] - 1;
  return box.plane(axis, last + 1) - box.plane(axis, last);
}

/// Enough of the elements at one side for the full damping. `widening` is that of a box that
/// coarsens.
GlobalId usual_count(const mesh::Box& box, int side, double widening) {
  constexpr double most = 16;
  double longest = (side == 5 ? 1 : widening) * std::max(width_at(box, 0), width_at(box, 2));
  for (GlobalId k = 0; k < box.elements[2] && side < 4; ++k)
    longest = std::max(longest, box.plane(2, k + 1) - box.plane(2, k));
  const double width = (side < 4 ? widening : 1) * width_at(box, side);
  return std::llround(std::min(most, edges_across_pml * std::max(1.0, longest / width)));
}

/// So many more elements at one side, as wide as those that were there. Returns their thickness.
double widen(mesh::Box& box, int side, GlobalId count) {
  const int axis = side / 2;
  const bool is_low = side % 2 == 0;
  const double width = width_at(box, side);
  std::vector<double>& levels = box.levels;
  for (GlobalId i = 0; i < count && axis == 2 && !levels.empty(); ++i) {
    levels.insert(is_low ? levels.begin() : levels.end(),
                  is_low ? levels.front() - width : levels.back() + width);
  }
  const double thickness = width * static_cast<double>(count);
  box.elements[axis] += count;
  box.size[axis] += thickness;
  if (is_low) box.origin[axis] -= thickness;
  return thickness;
}

/// The relief goes on level through the sides. Under and over it, the layer ends in a plane.
mesh::BoxMesh::Warp continued_relief(const mesh::BoxMesh::Warp& warp, const mesh::Box& stated,
                                     const std::array<double, 6>& thickness) {
  const mesh::Bounds flat{stated.origin, stated.origin + stated.size};
  return [=, relief = stated.relief](const Point& x) {
    const Point within = nearest_within(flat, x);
    const double z = warp(within).z;
    const double beyond = x.z - within.z;
    const int end = beyond > 0 ? 1 : 0;
    const double share = thickness[4 + end] > 0 ? std::abs(beyond) / thickness[4 + end] : 0;
    return Point{x.x, x.y, std::lerp(z, within.z + relief[end], share) + beyond};
  };
}

/// From the back to the innermost corner of the elements that absorbing_cpml_file puts at a side.
double flagged_thickness(const Reading& input, int side) {
  const int axis = side / 2;
  const std::string region(pml_regions[axis]);
  const mesh::Bounds bounds = input.listed->bounds();
  const double back = side % 2 == 0 ? bounds.low[axis] : bounds.high[axis];
  double thickness = 0;
  input.readers.together([&] {
    if (std::ranges::count(input.listed->region_names(), region) == 0) return;
    for (const GlobalId id : input.listed->members_of(region, input.own_elements())) {
      const auto [low, high] = mesh::Bounds::of(input.listed->corners(id));
      const bool is_low = low[axis] + high[axis] < bounds.low[axis] + bounds.high[axis];
      if (is_low == (side % 2 == 0))
        thickness = std::max(thickness, is_low ? high[axis] - back : back - low[axis]);
    }
  });
  return input.readers.max(thickness);
}

/// One number, or one for each axis.
double given_thickness(const Entry& entry, int side) {
  return entry.is_list() ? entry.list(3)[side / 2].positive() : entry.positive();
}

/// What a sample of the layer's elements shows.
struct LayerSample {
  double backwardness = 0;  ///< the largest
  double slowest_shear = HUGE_VAL, fastest_shear = 0;
  double fewest_elements = HUGE_VAL;  ///< that would fill its thickness, by their longest edges

  void add_shape(const waves::Pml& pml, const mesh::Element& element, waves::PmlAxes axes) {
    for (int a = 0; a < 3; ++a) {
      if ((axes >> a & 1) == 0) continue;
      const bool is_high = element.centre()[a] + element.reach()[a] > pml.inner.high[a];
      fewest_elements = std::min(fewest_elements, pml.thickness[2 * a + (is_high ? 1 : 0)] /
                                                      mesh::quality_of(element).longest_edge);
    }
  }
};

/// This reader's share of it.
LayerSample sample_layer(const Reading& input) {
  const waves::Problem& problem = input.problem;
  constexpr GlobalId most_elements = 20'000;
  constexpr std::size_t most_stiffnesses = 500;
  const GlobalId count = problem.mesh->element_count();
  LayerSample sample;
  std::set<std::pair<waves::Stiffness, waves::PmlAxes>> seen;
  for (GlobalId i = 0; i < std::min(count, most_elements); ++i) {
    // Even strides could miss a whole side.
    const double place = std::fmod(static_cast<double>(i) * std::numbers::phi, 1);
    const GlobalId id =
        count <= most_elements ? i : static_cast<GlobalId>(place * static_cast<double>(count));
    if (!input.own_elements().holds(id)) continue;
    const mesh::Element element = problem.mesh->element(id);
    const waves::PmlAxes axes = problem.pml.axes_of(element);
    if (axes == 0) continue;
    sample.add_shape(problem.pml, element, axes);
    const waves::Medium medium = problem.model(element, element.centre());
    if (medium.matter() == waves::Matter::fluid) continue;
    sample.slowest_shear = std::min(sample.slowest_shear, medium.vs());
    sample.fastest_shear = std::max(sample.fastest_shear, medium.vs());
    if (medium.anisotropy && seen.size() < most_stiffnesses &&
        seen.emplace(medium.stiffness(), axes).second)
      sample.backwardness = std::max(sample.backwardness, waves::backwardness_of(medium, axes));
  }
  return sample;
}

/// Whether waves reflect at both ends of some axis, and so are guided into the layer.
bool is_in_plate(const Reading& input) {
  std::array<bool, 3> is_open = input.box.periodic;
  for (const char* condition : {"pml", "absorbing"}) {
    for (const int face : input.problem.faces_of(condition)) {
      const auto* side = std::ranges::find(mesh::box_faces, input.boundary_names[face]);
      if (side == mesh::box_faces.end()) return false;
      is_open[(side - mesh::box_faces.begin()) / 2] = true;
    }
  }
  return std::ranges::count(is_open, false) > 0;
}

void warn_of_echoes(const LayerSample& sample, bool guides, Reading& input) {
  const auto warn = [&](const std::string& text) {
    input.warnings.push_back(fmt::format("{}: {}", input.problem.origin, text));
  };
  constexpr const char* remedy = "Friction keeps it stable, but echoes more than the layer alone.";
  if (sample.backwardness > 0)
    warn(fmt::format("the anisotropy in the PML would make waves grow there. {}", remedy));
  if (guides) {
    warn(fmt::format("two opposite sides reflect, and guide waves that would grow in the PML. {}",
                     remedy));
  }
  if (input.problem.pml.softness_of(sample.slowest_shear) > 0)
    warn(fmt::format("soft rock on hard rock can make waves grow in the PML. {}", remedy));
  if (sample.fewest_elements < 1.9) {
    warn(
        fmt::format("the PML is only {:.2g} times as thick as its elements are long, so it echoes; "
                    "make that three or more.",
                    sample.fewest_elements));
  }
}

/// The median of the lowest source, unless the mesh cannot carry that much.
double likely_frequency(const Reading& input) {
  double frequency = input.resolved_frequency / 2.5;
  for (const waves::Spectrum& spectrum : input.spectra) {
    if (spectrum.median > 0) frequency = std::min(frequency, spectrum.median);
  }
  return frequency;
}

/// `points` are the sources or the receivers of a shot.
void warn_of_those_within(auto points, const char* what, Reading& input) {
  std::vector<std::string_view> names;
  for (const waves::Shot* shot : all_shots(input)) {
    for (const auto& point : shot->*points) {
      if (mesh::length(input.problem.pml.depth_of(point.position)) > 0)
        names.emplace_back(point.name);
    }
  }
  if (names.empty()) return;
  input.warnings.push_back(
      fmt::format("{}: the PML holds {} of the {}, such as {}. The waves there are not physical.",
                  input.problem.origin, names.size(), what, names[0]));
}

}  // namespace

void add_pml_to_box(const Section& root, std::vector<GlobalId>& coarsenings, Reading& input) {
  const std::vector<int> sides = pml_sides(root, input);
  if (sides.empty() || pml_section(root).find("thickness")) return;
  const std::optional<Entry> given = pml_section(root).find("elements");
  if (sides.back() == 5 && root.table()["mesh"]["topography"])
    root["boundary"].refuse("pml has zmax, which would bury the topography; leave one out");
  const mesh::Box stated = input.box;
  std::array<double, 6> thickness{};
  for (const int side : sides) {
    // The widest elements of a box that coarsens make the count.
    const GlobalId count =
        given ? given->integer(1, 100) : usual_count(stated, side, 1 << coarsenings.size());
    thickness[side] = widen(input.box, side, side < 4 ? count << coarsenings.size() : count);
    for (GlobalId& plane : coarsenings) plane += side == 4 ? count : 0;
  }
  if (input.relief) input.relief = continued_relief(input.relief, stated, thickness);
  for (const int side : sides)
    input.problem.pml.line(side, thickness[side], mesh::BoxMesh(input.box).bounds());
  input.stated_box = stated;
}

void place_pml(const Section& root, Reading& input) {
  const std::vector<int> sides = pml_sides(root, input);
  if (sides.empty()) {
    if (const auto table = root.find("pml")) table->refuse("needs the sides of boundary.pml");
    return;
  }
  if (input.stated_box) return;
  const Section section = pml_section(root);
  if (const auto elements = section.find("elements"))
    elements->refuse("is for a layer that is added to a box; one within the mesh has a thickness");
  const std::optional<Entry> given = section.find("thickness");
  waves::Pml& pml = input.problem.pml;
  for (const int side : sides) {
    const double thickness = given ? given_thickness(*given, side) : flagged_thickness(input, side);
    if (thickness == 0) {
      section.refuse(fmt::format(
          "no absorbing_cpml_file puts elements at {}; give pml.thickness, or leave that side out "
          "of boundary.pml",
          mesh::box_faces[side]));
    }
    pml.line(side, thickness, input.problem.mesh->bounds());
  }
  const auto [low, high] = input.problem.mesh->bounds();
  for (int a = 0; a < 3; ++a) {
    if (std::max(low[a], pml.inner.low[a]) < std::min(high[a], pml.inner.high[a])) continue;
    section.refuse(fmt::format("the layer fills the mesh's {:.6g} m along {}; make it thinner",
                               high[a] - low[a], "xyz"[a]));
  }
}

double height_of_material(const Reading& input, GlobalId layer) {
  const auto centre = [](const mesh::Box& box, GlobalId k) {
    return (box.plane(2, k) + box.plane(2, k + 1)) / 2;
  };
  const mesh::Box& stated = input.stated_box ? *input.stated_box : input.box;
  return std::clamp(centre(input.box, layer), centre(stated, 0),
                    centre(stated, stated.elements[2] - 1));
}

Material continued_into_pml(Material material, const Reading& input) {
  if (!input.stated_box) return material;
  const waves::Pml pml = input.problem.pml;
  material.model = [pml, model = material.model](const mesh::Element& element, const Point& x) {
    return model(moved_within(pml.inner, element), nearest_within(pml.inner, x));
  };
  if (!material.require_fit) return material;
  material.require_fit = [pml, require = material.require_fit](
                             std::span<const mesh::Element> sample, Reading& reading) {
    std::vector<mesh::Element> inner(sample.begin(), sample.end());
    std::erase_if(inner, [&](const mesh::Element& element) { return pml.axes_of(element) != 0; });
    require(inner, reading);
  };
  return material;
}

void weigh_pml(const mesh::Runs& extra_costs, Reading& input) {
  mesh::Box& box = input.box;
  const waves::Pml& pml = input.problem.pml;
  if (!pml.exists()) return;
  box.margin = {{{}, box.elements}, mesh::values_in(extra_costs, {0, box.elements[2]})};
  GlobalId stride = 1;
  for (int a = 0; a < 3; stride *= box.elements[a++]) {
    const auto is_stretched = [&](GlobalId index) {
      return (pml.axes_of(input.problem.mesh->element(index * stride)) >> a & 1) != 0;
    };
    GlobalId& low = box.margin.inner.low[a];
    GlobalId& high = box.margin.inner.high[a];
    while (low < high && is_stretched(low)) ++low;
    while (low < high && is_stretched(high - 1)) --high;
  }
}

void tune_pml(const Section& root, Reading& input) {
  waves::Pml& pml = input.problem.pml;
  if (!pml.exists()) return;
  const Section section = pml_section(root);
  const Readers& readers = input.readers;
  LayerSample sample;
  readers.together([&] { sample = sample_layer(input); });
  sample = {readers.max(sample.backwardness), readers.min(sample.slowest_shear),
            readers.max(sample.fastest_shear), readers.min(sample.fewest_elements)};
  pml.speed = input.fastest_speed * std::min(1.0, sample.fewest_elements / edges_across_pml);
  pml.shear_speed = sample.fastest_shear;
  pml.frequency = section.get("frequency", likely_frequency(input)).positive();
  // SPECFEM3D's shift falls to 0 across its layer, so its users give what would be too much here.
  if (input.specfem_folders) pml.frequency = std::min(pml.frequency, likely_frequency(input));
  const bool guides = sample.fastest_shear > 0 && is_in_plate(input);
  const double backwardness =
      sample.backwardness + (guides ? waves::Pml::backwardness_of_plates : 0);
  const Entry friction =
      section.get("friction", waves::Pml::friction_for_backwardness * backwardness);
  pml.friction = friction.number();
  if (pml.friction < 0) friction.refuse("must be 0 or more");
  warn_of_echoes(sample, guides, input);
  warn_of_those_within(&waves::Shot::sources, "sources", input);
  warn_of_those_within(&waves::Shot::receivers, "receivers", input);
}

}  // namespace starsem::io
