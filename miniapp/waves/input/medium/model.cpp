// Where the materials apply.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "mesh/geometry/quality.hpp"
#include "miniapp/case/specfem_case.hpp"
#include "miniapp/waves/input/medium/material.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using mesh::GlobalId;

/// How many elements stand for a large mesh, in checks that come before it is built.
constexpr GlobalId sample_size = 100'000;

/// What takes a material: an element of a listed mesh, or a whole layer of a box, as if it were
/// flat.
struct Cells {
  explicit Cells(const Reading& input)
      : of(input),
        size(input.listed ? 1 : input.box.elements[0] * input.box.elements[1]),
        material(input.problem.mesh->element_count() / size, -1) {}

  /// The z of its centre, and then the span that no limit of a material may fall in.
  std::array<double, 3> heights(std::size_t cell) const {
    const auto id = static_cast<GlobalId>(cell);
    if (!of.listed) {
      const double centre = (of.box.plane(2, id) + of.box.plane(2, id + 1)) / 2;
      return {centre, centre, centre};
    }
    const mesh::Listing& listing = of.listed->listing();
    const auto [low, high] = std::ranges::minmax(
        listing.cells[cell].corners |
        std::views::transform([&](mesh::VertexId vertex) { return listing.vertices[vertex].z; }));
    const double slack = mesh::level_tolerance * (high - low);
    return {listing.element(cell).centre().z, low + slack, high - slack};
  }

  /// Spread evenly over those that have a material, out to the sides of a box.
  std::vector<mesh::Element> sample_of(int index) const {
    const GlobalId count = std::ranges::count(material, index);
    const auto across = static_cast<GlobalId>(2 + std::sqrt(sample_size / count));
    const auto spread = [&](int axis) {
      std::set<GlobalId> columns{0};
      for (GlobalId i = 1; !of.listed && i < across; ++i)
        columns.insert((of.box.elements[axis] - 1) * i / (across - 1));
      return columns;
    };
    const std::array columns{spread(0), spread(1)};
    std::vector<mesh::Element> elements;
    for (GlobalId cell = 0, seen = 0; cell < std::ssize(material); ++cell) {
      if (material[cell] != index || seen++ % (1 + count / sample_size) != 0) continue;
      for (const GlobalId j : columns[1]) {
        for (const GlobalId i : columns[0])
          elements.push_back(of.problem.mesh->element(cell * size + j * of.box.elements[0] + i));
      }
    }
    return elements;
  }

  /// Those of a region, or all.
  std::vector<std::int32_t> named(const std::optional<Entry>& region) const {
    std::vector<std::int32_t> cells(region ? 0 : material.size());
    std::iota(cells.begin(), cells.end(), 0);
    if (!region) return cells;
    if (!of.listed) region->refuse("a box has no regions; use z_range");
    const auto& regions = of.listed->listing().regions;
    if (regions.empty())
      region->refuse("the mesh has no regions; name its volumes with Physical Volume");
    // SPECFEM3D's lists often have materials that the mesh does not use.
    if (of.specfem_folders && !regions.contains(region->text())) return cells;
    Words names;
    for (const auto& [name, members] : regions) names.push_back(name);
    return regions.at(std::string(names[region->choice(names)]));
  }

  const Reading& of;
  GlobalId size;  ///< in elements
  std::vector<int> material;
  std::map<std::int32_t, int> cut_by;  ///< the material whose z_range ends within a cell
};

void apply(const Section& section, int index, Cells& cells) {
  const auto [low, high] = read_z_range(section);
  for (const std::int32_t cell : cells.named(section.find("region"))) {
    const auto [centre, bottom, top] =
        std::isinf(low) ? std::array<double, 3>{} : cells.heights(cell);
    if ((bottom < low && low < top) || (bottom < high && high < top)) {
      cells.cut_by[cell] = index;
    } else if (low <= centre && centre <= high) {
      cells.material[cell] = index;
      cells.cut_by.erase(cell);
    }
  }
}

void require_uncut(const Cells& cells, const std::vector<Section>& sections) {
  if (cells.cut_by.empty()) return;
  const auto [cell, index] = *cells.cut_by.begin();
  sections[index]["z_range"].refuse(fmt::format(
      "ends inside an element, which can have only one material ({}). Mesh that level, or choose "
      "the elements by their region",
      cells.of.listed->listing().describe(cell)));
}

/// A background that the others cover may go unused. So may a region that a SPECFEM3D mesh lacks,
/// if no misspelt one could leave its elements to another material.
void require_no_need_of(const std::vector<Section>& sections, int index, const Cells& cells) {
  const Reading& input = cells.of;
  const Section& section = sections[index];
  const auto is_background = [](const Section& any) {
    return !any.find("z_range") && !any.find("region");
  };
  if (is_background(section) &&
      std::none_of(sections.begin() + index + 1, sections.end(), is_background))
    return;
  if (cells.named(section.find("region")).empty()) {
    const auto is_whole_region = [](const Section& any) {
      return any.find("region") && !any.find("z_range");
    };
    if (std::ranges::all_of(sections, is_whole_region)) return;
    section["region"].refuse("no element of materials_file has that number; correct it");
  }
  const auto [low, high] = read_z_range(section);
  const auto [bottom, top] =
      input.listed ? std::array{input.listed->bounds().low.z, input.listed->bounds().high.z}
                   : std::array{input.box.plane(2, 0), input.box.plane(2, input.box.elements[2])};
  if (high <= bottom || low >= top) {
    section.refuse(fmt::format(
        "applies to no element: its z_range is outside the {}, whose z goes up from {} to {} m. "
        "Correct it, or leave it out",
        input.listed ? "mesh" : "flat box", bottom, top));
  }
  section.refuse(
      fmt::format("applies to no element: later materials cover it, or {}. Put it after them, {}or "
                  "leave it out",
                  input.listed ? "its z_range misses its region"
                               : "it is no thicker than a thousandth of an element",
                  input.listed ? "" : "raise mesh.elements, "));
}

void require_covered(const Cells& cells, const Entry& list) {
  const std::size_t bare = std::ranges::find(cells.material, -1) - cells.material.begin();
  if (bare == cells.material.size()) return;
  if (!cells.of.listed) {
    list.refuse(
        fmt::format("none applies to the elements centred at z = {}; widen a z_range, or put first "
                    "a material without one",
                    cells.heights(bare)[0]));
  }
  const mesh::Listing& listing = cells.of.listed->listing();
  std::string region;
  for (const auto& [name, members] : listing.regions)
    region = std::ranges::count(members, bare) > 0 ? name : region;
  throw InputError(fmt::format(
      "{} has no material; add one{} to {}", listing.describe(bare),
      region.empty() ? "" : " for '" + region + "'",
      cells.of.specfem_folders ? "nummaterial_velocity_file" : cells.of.problem.origin));
}

/// Takes the rheologies and speeds from the centres of the elements, or of some in each layer of a
/// box.
void survey_media(const Cells& cells, Reading& input) {
  waves::Problem& problem = input.problem;
  const GlobalId samples =
      std::min<GlobalId>(cells.size, 1 + sample_size / std::ssize(cells.material));
  std::vector<int> costs(cells.material.size());
  problem.shares.clear();
  const std::set<int> under_ocean = problem.faces_of("ocean");
  input.resolved_frequency = HUGE_VAL;
  for (GlobalId i = 0; i < samples * std::ssize(costs); ++i) {
    const mesh::Element element =
        problem.mesh->element(i / samples * cells.size + i % samples * cells.size / samples);
    const waves::Medium medium = problem.model(element, element.centre());
    costs[i / samples] = waves::rheology_of(medium).cost;
    problem.shares[waves::rheology_of(medium).kind()] +=
        1 / static_cast<double>(samples * std::ssize(costs));
    input.fastest_speed = std::max(input.fastest_speed, medium.vp());
    input.resolved_frequency = std::min(
        input.resolved_frequency, mesh::resolved_frequency(medium.slow_speed(), problem.degree,
                                                           mesh::quality_of(element).longest_edge));
    const auto is_ocean = [&](int boundary) { return under_ocean.contains(boundary); };
    if (medium.matter() == waves::Matter::fluid &&
        std::ranges::any_of(element.boundary, is_ocean)) {
      throw InputError(
          problem.origin +
          ": ocean: a load needs a free face of solid, and this is one of fluid; leave it out");
    }
  }
  if (input.listed) return input.listed->set_costs(std::move(costs));
  input.box.layer_costs = std::move(costs);
  problem.mesh = std::make_shared<mesh::BoxMesh>(input.box, input.relief);
}

}  // namespace

void read_materials(const Section& root, Reading& input) {
  if (input.specfem_folders && !root.find("material")) {
    const auto& [mesh_folder, tomography] = *input.specfem_folders;
    root.get("material", translate_materials(mesh_folder, std::filesystem::absolute(tomography),
                                             root.find("attenuation").has_value()));
  }
  const std::vector<Section> sections = material_sections(root);
  Cells cells(input);
  std::vector<Material> materials;
  for (const Section& section : sections) {
    materials.push_back(read_material(section, input));
    apply(section, static_cast<int>(materials.size() - 1), cells);
  }
  require_uncut(cells, sections);
  require_covered(cells, root["material"]);

  const std::set<int> used(cells.material.begin(), cells.material.end());
  for (int m = 0; m < std::ssize(materials); ++m) {
    if (!used.contains(m)) {
      require_no_need_of(sections, m, cells);
      continue;
    }
    if (const auto require_fit = std::exchange(materials[m].require_fit, {}))
      require_fit(cells.sample_of(m));
    for (const double loss : materials[m].losses) input.losses.emplace(loss, sections[m].place());
  }
  input.losses.erase(0);
  input.problem.model =
      [all = std::make_shared<const std::pair<std::vector<Material>, std::vector<int>>>(
           std::move(materials), cells.material),
       size = cells.size](const mesh::Element& element, const mesh::Point& x) {
        return all->first[all->second[element.id / size]].model(element, x);
      };
  survey_media(cells, input);
}

}  // namespace starsem::io
