// Where the materials apply, and their attenuation.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "mesh/quality.hpp"
#include "miniapp/io/case_sections.hpp"
#include "miniapp/readers/specfem_case.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using mesh::GlobalId;

constexpr std::size_t max_materials = 10'000;

/// What takes a material: an element of a listed mesh, or a whole layer of a box, as if it were
/// flat.
struct Cells {
  explicit Cells(const Reading& input)
      : of(input),
        size(input.listed ? 1 : input.box.elements[0] * input.box.elements[1]),
        material(input.problem.mesh->element_count() / size, -1) {}

  double z(std::size_t cell) const {
    if (of.listed) return of.listed->element(static_cast<GlobalId>(cell)).centre().z;
    return of.box.origin.z +
           of.box.size.z * (static_cast<double>(cell) + 0.5) / static_cast<double>(material.size());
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
};

void apply(const Section& section, int index, Cells& cells) {
  std::array bounds{-HUGE_VAL, HUGE_VAL};
  const std::optional<Entry> range = section.find("z_range");
  if (range) {
    bounds = {range->list(2)[0].number(), range->list(2)[1].number()};
    if (bounds[0] >= bounds[1]) range->refuse("put the lower z first (z is up)");
  }
  for (const std::int32_t cell : cells.named(section.find("region"))) {
    if (!range || (bounds[0] <= cells.z(cell) && cells.z(cell) <= bounds[1]))
      cells.material[cell] = index;
  }
}

void require_covered(const Cells& cells, const Entry& list) {
  const std::size_t bare = std::ranges::find(cells.material, -1) - cells.material.begin();
  if (bare == cells.material.size()) return;
  if (!cells.of.listed) {
    list.refuse(
        fmt::format("none applies to the elements centred at z = {}; widen a z_range, or put first "
                    "a material without one",
                    cells.z(bare)));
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

/// Takes the kinds and speeds from the centres of the elements, or of some in each layer of a box.
void survey_media(const Cells& cells, Reading& input) {
  waves::Problem& problem = input.problem;
  const GlobalId samples = std::min<GlobalId>(cells.size, 1 + 100'000 / std::ssize(cells.material));
  std::vector<int> costs(cells.material.size());
  problem.kind_shares = {};
  input.resolved_frequency = HUGE_VAL;
  for (GlobalId i = 0; i < samples * std::ssize(costs); ++i) {
    const mesh::Element element =
        problem.mesh->element(i / samples * cells.size + i % samples * cells.size / samples);
    const waves::Medium medium = problem.model(element, element.centre());
    costs[i / samples] = waves::cost_of(medium.kind());
    problem.kind_shares[static_cast<int>(medium.kind())] +=
        1 / static_cast<double>(samples * std::ssize(costs));
    input.fastest_speed = std::max(input.fastest_speed, medium.vp());
    input.resolved_frequency =
        std::min(input.resolved_frequency, medium.slow_speed() * problem.degree /
                                               (4 * mesh::quality_of(element).longest_edge));
    const auto is_ocean = [&](int boundary) { return problem.ocean.boundaries.contains(boundary); };
    if (medium.kind() == waves::Kind::fluid && std::ranges::any_of(element.boundary, is_ocean)) {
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
  const std::vector<Entry> entries = root["material"].list();
  if (entries.size() > max_materials)
    root["material"].refuse(fmt::format("the limit is {}", max_materials));
  Cells cells(input);
  std::vector<Material> materials;
  for (const Entry& entry : entries) {
    const Section section(entry, material_keys);
    materials.push_back(read_material(section, input));
    apply(section, static_cast<int>(materials.size() - 1), cells);
  }
  require_covered(cells, root["material"]);

  const std::set<int> used(cells.material.begin(), cells.material.end());
  for (int m = 0; m < std::ssize(materials); ++m) {
    if (!used.contains(m)) {
      input.warnings.push_back(entries[m].place() +
                               ": applies to no element. An element takes the last material whose "
                               "region and z_range hold its centre.");
      continue;
    }
    for (const double loss : materials[m].losses) input.losses.emplace(loss, entries[m].place());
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
