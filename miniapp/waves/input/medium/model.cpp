// Where the materials apply.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "mesh/geometry/gll.hpp"
#include "mesh/geometry/quality.hpp"
#include "mesh/host/parallel.hpp"
#include "miniapp/case/specfem/directory.hpp"
#include "miniapp/io/parallel/pages.hpp"
#include "miniapp/waves/input/medium/pml.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using mesh::GlobalId;

/// How many elements stand for a large mesh, in checks that come before it is built.
constexpr GlobalId sample_size = 100'000;

/// What takes a material: an element, or a whole layer of a plain box. A box counts as flat.
/// Each rank finds the materials of some.
struct Cells {
  explicit Cells(const Reading& input)
      : of(input),
        size(input.listed ? 1 : input.box.elements[0] * input.box.elements[1]),
        count(input.problem.mesh->element_count() / size),
        own(input.readers.share_of(count)),
        material(own.size(), -1) {}

  /// The z of its centre, and then the span that no limit of a material may fall in.
  std::array<double, 3> heights(GlobalId cell) const {
    if (of.is_box()) {
      const GlobalId layer = of.layered ? of.layered->layer_of(cell) : cell;
      const double centre = height_of_material(of, layer);
      return {centre, centre, centre};
    }
    const auto [low, high] = mesh::Bounds::of(of.listed->corners(cell));
    const double slack = mesh::level_tolerance * (high.z - low.z);
    return {of.listed->element(cell).centre().z, low.z + slack, high.z - slack};
  }

  /// Spread evenly over those that have a material, out to the sides of a box. Returns this rank's.
  std::vector<mesh::Element> sample_of(int index, const mesh::Runs& materials) const {
    GlobalId members = 0;
    for (const auto& [cells, value] : materials) members += value == index ? cells.size() : 0;
    const auto across = static_cast<GlobalId>(2 + std::sqrt(sample_size / members));
    const auto spread = [&](int axis) {
      std::set<GlobalId> columns{0};
      for (GlobalId i = 1; !of.listed && i < across; ++i)
        columns.insert((of.box.elements[axis] - 1) * i / (across - 1));
      return columns;
    };
    const std::array columns{spread(0), spread(1)};
    const mesh::IdRange own_elements = of.own_elements();
    std::vector<mesh::Element> elements;
    GlobalId skipped = 0;
    for (const auto& [cells, value] : materials) {
      if (value != index) continue;
      GlobalId cell = cells.first + skipped;
      for (; cell < cells.end; cell += 1 + members / sample_size) {
        for (const GlobalId j : columns[1]) {
          for (const GlobalId i : columns[0]) {
            const GlobalId id = cell * size + j * of.box.elements[0] + i;
            if (own_elements.holds(id)) elements.push_back(of.problem.mesh->element(id));
          }
        }
      }
      skipped = cell - cells.end;
    }
    return elements;
  }

  /// SPECFEM3D's lists often have materials that the mesh does not use.
  bool lacks(const std::optional<Entry>& region) const {
    return region && of.specfem_folders && std::ranges::count(regions, region->text()) == 0;
  }

  /// This rank's of a region, or all.
  std::vector<GlobalId> named(const std::optional<Entry>& region) const {
    std::vector<GlobalId> cells(region ? 0 : own.size());
    std::iota(cells.begin(), cells.end(), own.first);
    if (!region) return cells;
    if (of.is_box()) region->refuse("a box has no regions; use z_range");
    if (regions.empty())
      region->refuse("the mesh has no regions; name its volumes with Physical Volume");
    if (lacks(region)) return cells;
    return of.listed->members_of(regions[region->choice({regions.begin(), regions.end()})], own);
  }

  const Reading& of;
  GlobalId size;  ///< in elements
  GlobalId count;
  mesh::IdRange own;
  std::vector<int> material;       ///< of those
  std::map<GlobalId, int> cut_by;  ///< the material whose z_range ends within a cell
  std::vector<std::string> regions =
      of.listed ? of.listed->region_names() : std::vector<std::string>{};
};

void apply(const Section& section, int index, Cells& cells) {
  const auto [low, high] = read_z_range(section);
  for (const GlobalId cell : cells.named(section.find("region"))) {
    const auto [centre, bottom, top] =
        std::isinf(low) ? std::array<double, 3>{} : cells.heights(cell);
    if ((bottom < low && low < top) || (bottom < high && high < top)) {
      cells.cut_by[cell] = index;
    } else if (low <= centre && centre <= high) {
      cells.material[cell - cells.own.first] = index;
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
      cells.of.listed->describe(cell)));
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
  if (cells.lacks(section.find("region")) || (input.layered && section.find("region"))) {
    const auto is_whole_region = [](const Section& any) {
      return any.find("region") && !any.find("z_range");
    };
    if (std::ranges::all_of(sections, is_whole_region)) return;
    section["region"].refuse("no element of the mesh has that number; correct it");
  }
  const auto [low, high] = read_z_range(section);
  const auto [bottom, top] =
      !input.is_box()
          ? std::array{input.listed->bounds().low.z, input.listed->bounds().high.z}
          : std::array{input.box.plane(2, 0), input.box.plane(2, input.box.elements[2])};
  if (high <= bottom || low >= top) {
    section.refuse(fmt::format(
        "applies to no element: its z_range is outside the {}, whose z goes up from {} to {} m. "
        "Correct it, or leave it out",
        input.is_box() ? "flat box" : "mesh", bottom, top));
  }
  section.refuse(
      fmt::format("applies to no element: later materials cover it, or {}. Put it after them, {}or "
                  "leave it out",
                  input.is_box() ? "it is no thicker than a thousandth of an element"
                                 : "its z_range misses its region",
                  input.is_box() ? "raise mesh.elements, " : ""));
}

void require_covered(const Cells& cells, const Entry& list) {
  const GlobalId bare =
      cells.own.first + (std::ranges::find(cells.material, -1) - cells.material.begin());
  if (bare == cells.own.end) return;
  if (cells.of.is_box()) {
    list.refuse(
        fmt::format("none applies to the elements centred at z = {}; widen a z_range, or put first "
                    "a material without one",
                    cells.heights(bare)[0]));
  }
  const mesh::ReadMesh& mesh = *cells.of.listed;
  std::string region;
  for (const std::string& name : cells.regions) {
    if (std::ranges::count(pml_regions, name) == 0 &&
        !mesh.members_of(name, {bare, bare + 1}).empty())
      region = name;
  }
  if (cells.of.layered && region.empty())
    throw InputError(mesh.describe(bare) + " is in no region; let the regions cover the mesh");
  throw InputError(fmt::format("{} has no material; add one{} to {}", mesh.describe(bare),
                               region.empty() ? "" : " for '" + region + "'",
                               cells.of.specfem_folders && !cells.of.layered
                                   ? "nummaterial_velocity_file"
                                   : cells.of.problem.origin));
}

void require_solid_under_ocean(const waves::Problem& problem, const std::set<int>& under_ocean,
                               const mesh::Element& element, const waves::Medium& medium) {
  const auto is_ocean = [&](int boundary) { return under_ocean.contains(boundary); };
  if (medium.matter() != waves::Matter::fluid || std::ranges::none_of(element.boundary, is_ocean))
    return;
  throw InputError(
      problem.origin +
      ": ocean: a load needs a free face of solid, and this is one of fluid; leave it out");
}

/// What the medium at an element's centre tells.
struct Sounding {
  std::uint8_t kind;
  bool is_curved, is_in_pml;
  int cost, pml_cost;  ///< the second is what a PML adds, or would add
  double vp, resolved_frequency;
};

Sounding sound(const waves::Problem& problem, const std::set<int>& under_ocean, GlobalId id) {
  const mesh::Element element = problem.mesh->element(id);
  const waves::Medium medium = problem.model(element, element.centre());
  require_solid_under_ocean(problem, under_ocean, element, medium);
  const bool is_curved = problem.counts_as_curved(element);
  const waves::PmlAxes axes = problem.pml.axes_of(element);
  return {waves::rheology_of(medium).kind(axes),
          is_curved,
          axes != 0,
          waves::rheology_of(medium).cost + (is_curved ? waves::cost_of_curve : 0),
          waves::cost_of_pml[medium.matter()],
          medium.vp(),
          mesh::resolved_frequency(medium.slow_speed(), problem.degree,
                                   mesh::quality_of(element).longest_edge)};
}

/// Takes the rheologies and speeds from the centres of the elements, or of some in each layer of a
/// box.
void survey_media(const Cells& cells, Reading& input) {
  waves::Problem& problem = input.problem;
  const Readers& readers = input.readers;
  const GlobalId samples = std::min<GlobalId>(cells.size, 1 + sample_size / cells.count);
  const mesh::IdRange own = input.own_elements();
  const std::set<int> under_ocean = problem.faces_of("ocean");
  mesh::Runs costs;
  mesh::Runs pml_costs;  // of a box
  std::vector<double> of_kind(UINT8_MAX + 1);
  double curved = 0;
  input.resolved_frequency = HUGE_VAL;
  const auto enter = [&](GlobalId i, const Sounding& found) {
    if ((i + 1) % samples == 0) {
      const mesh::IdRange cell{i / samples, i / samples + 1};
      append(costs, {cell, found.cost + (input.listed && found.is_in_pml ? found.pml_cost : 0)});
      append(pml_costs, {cell, found.pml_cost});
    }
    curved += found.is_curved ? 1 : 0;
    of_kind[found.kind] += 1;
    input.fastest_speed = std::max(input.fastest_speed, found.vp);
    input.resolved_frequency = std::min(input.resolved_frequency, found.resolved_frequency);
  };
  const auto id_of = [&](GlobalId i) {
    return i / samples * cells.size + i % samples * cells.size / samples;
  };
  const auto first_from = [&](GlobalId id) {
    return id / cells.size * samples + (id % cells.size * samples + cells.size - 1) / cells.size;
  };
  readers.together([&] {
    const GlobalId end = first_from(own.end);
    for (GlobalId i = first_from(own.first); i < end;) {
      const auto batch = mesh::generated(std::min(sample_size, end - i), [&](std::size_t next) {
        return sound(problem, under_ocean, id_of(i + static_cast<GlobalId>(next)));
      });
      for (const Sounding& found : batch) enter(i++, found);
    }
  });
  input.fastest_speed = readers.max(input.fastest_speed);
  input.resolved_frequency = readers.min(input.resolved_frequency);
  of_kind = readers.sum(of_kind);
  problem.curved_share = readers.sum({curved})[0] / static_cast<double>(samples * cells.count);
  problem.shares.clear();
  for (int kind = 0; kind <= UINT8_MAX; ++kind) {
    if (of_kind[kind] > 0)
      problem.shares[kind] = of_kind[kind] / static_cast<double>(samples * cells.count);
  }
  costs = readers.join(costs);
  if (input.listed) return input.listed->set_costs(std::move(costs));
  weigh_pml(readers.join(pml_costs), input);
  input.box.layer_costs = mesh::values_in(costs, {0, cells.count});
  readers.together(
      [&] { problem.mesh = std::make_shared<mesh::BoxMesh>(input.box, input.relief); });
}

/// That of each cell's material.
waves::Model model_of(std::vector<Material> materials, mesh::Runs runs, const Cells& cells) {
  constexpr GlobalId cells_per_page = 1024;
  const auto pages = std::make_shared<const Pages<std::vector<int>>>(
      1 + cells.count / cells_per_page,
      [all = std::move(runs), count = cells.count](std::size_t page) {
        const GlobalId first = static_cast<GlobalId>(page) * cells_per_page;
        return mesh::values_in(all, {first, std::min(count, first + cells_per_page)});
      });
  return [all = std::make_shared<const std::vector<Material>>(std::move(materials)), pages,
          size = cells.size](const mesh::Element& element, const mesh::Point& x) {
    const GlobalId cell = element.id / size;
    return (*all)[(*pages)[cell / cells_per_page][cell % cells_per_page]].model(element, x);
  };
}

}  // namespace

void read_materials(const Section& root, Reading& input) {
  const Readers& readers = input.readers;
  std::vector<Section> sections;
  Cells cells(input);
  std::vector<Material> materials;
  readers.together([&] {
    if (input.specfem_folders && !root.find("material")) {
      const auto& [mesh_folder, tomography] = *input.specfem_folders;
      root.get("material", translate_materials(mesh_folder, std::filesystem::absolute(tomography),
                                               root.find("attenuation").has_value()));
    }
    sections = material_sections(root);
    for (const Section& section : sections) {
      materials.push_back(read_material(section, input));
      apply(section, static_cast<int>(materials.size() - 1), cells);
    }
  });
  readers.together([&] { require_uncut(cells, sections); });
  readers.together([&] { require_covered(cells, root["material"]); });

  mesh::Runs runs;
  for (GlobalId cell = cells.own.first; cell < cells.own.end; ++cell)
    append(runs, {{cell, cell + 1}, cells.material[cell - cells.own.first]});
  runs = readers.join(runs);
  std::set<int> used;
  for (const mesh::Run& run : runs) used.insert(run.value);
  for (int m = 0; m < std::ssize(materials); ++m) {
    if (!used.contains(m)) {
      require_no_need_of(sections, m, cells);
      continue;
    }
    if (const auto require_fit = std::exchange(materials[m].require_fit, {})) {
      std::vector<mesh::Element> sample;
      readers.together([&] { sample = cells.sample_of(m, runs); });
      require_fit(sample, input);
    }
    for (const double loss : materials[m].losses) input.losses.emplace(loss, sections[m].place());
  }
  input.losses.erase(0);
  input.problem.model = model_of(std::move(materials), std::move(runs), cells);
  survey_media(cells, input);
}

/// 0.6 of the time in which the fastest wave passes from one point to the next, in a sample of the
/// elements.
double find_likely_step(const Reading& input) {
  const waves::Problem& problem = input.problem;
  const GlobalId stride = 1 + problem.mesh->element_count() / sample_size;
  const mesh::IdRange own = input.own_elements();
  double crossing = HUGE_VAL;
  input.readers.together([&] {
    for (GlobalId id = (own.first + stride - 1) / stride * stride; id < own.end; id += stride) {
      const mesh::Element element = problem.mesh->element(id);
      crossing = std::min(crossing, mesh::quality_of(element).shortest_edge /
                                        problem.model(element, element.centre()).vp());
    }
  });
  return 0.6 * input.readers.min(crossing) * (1 + mesh::gll_basis(problem.degree).point[1]) / 2;
}

}  // namespace starsem::io
