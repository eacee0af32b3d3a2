// The materials, and their attenuation.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "miniapp/io/case_sections.hpp"

namespace starsem::io {
namespace {

using waves::Medium;

constexpr std::size_t max_materials = 10'000;
constexpr double least_q = 2;

Medium read_isotropic(const Section& section, double density) {
  const double vp = section["vp"].positive();
  const double vs = section["vs"].number() == 0 ? 0 : section["vs"].positive();
  const Medium medium = Medium::from_speeds(density, vp, vs);
  if (!(medium.kappa > 0)) {
    section["vs"].refuse(fmt::format(
        "{} is too large for vp = {}: the bulk modulus is not positive. Keep vs below {:.6g}", vs,
        vp, vp * std::sqrt(0.75)));
  }
  return medium;
}

Medium read_transverse(const Section& section, double density) {
  const auto modulus = [&](std::string_view key) {
    return density * std::pow(section[key].positive(), 2);
  };
  waves::Love love{modulus("vph"), modulus("vpv"), 0, modulus("vsv"), modulus("vsh")};
  love.f = section.get("eta", 1.0).number() * (love.a - 2 * love.l);
  const Entry direction = section.get("axis", toml::array{0, 0, 1});
  const mesh::Point axis = (1 / mesh::length(point_of(direction))) * point_of(direction);
  if (!std::isnormal(dot(axis, axis)))
    direction.refuse("is no direction; give one that is not zero");
  return Medium::from_stiffness(density, waves::transverse_stiffness(love, axis), axis);
}

Medium read_stiffness(const Entry& entry, double density) {
  std::vector<std::string> names;
  waves::for_each_entry(
      [&](int /*entry*/, int i, int j) { names.push_back(fmt::format("c{}{}", i + 1, j + 1)); });
  const Section table(entry, {names.begin(), names.end()});
  waves::Stiffness stiffness{};
  for (int i = 0; i < stiffness_entries; ++i) stiffness[i] = table.get(names[i], 0.0).number();
  return Medium::from_stiffness(density, stiffness);
}

/// A material's stiffness is given in one of three ways.
Medium read_elasticity(const Section& section) {
  const auto has_any = [&](const Words& keys) {
    return std::ranges::any_of(keys,
                               [&](std::string_view key) { return section.find(key).has_value(); });
  };
  const bool is_transverse = has_any({"vpv", "vph", "vsv", "vsh", "eta", "axis"});
  const bool is_general = has_any({"stiffness"});
  if (std::ranges::count(std::array{has_any({"vp", "vs"}), is_transverse, is_general}, true) > 1) {
    section.refuse("give vp and vs; or vpv, vph, vsv and vsh; or stiffness; but only one of these");
  }
  const double density = section["density"].positive();
  if (!is_transverse && !is_general) return read_isotropic(section, density);
  const Medium medium = is_general ? read_stiffness(section["stiffness"], density)
                                   : read_transverse(section, density);
  if (!waves::is_positive_definite(medium.stiffness())) {
    section.refuse(fmt::format(
        "the stiffness is not positive definite, so some strain would release energy; check {}",
        is_general ? "the coefficients, which are in Pa and Voigt's order"
                   : "the four speeds and eta"));
  }
  return medium;
}

double read_loss(const Section& section, std::string_view key, const Medium& medium) {
  const std::optional<Entry> q = section.find(key);
  if (!q) return 0;
  if (medium.mu == 0) q->refuse("a fluid does not attenuate here; leave the key out");
  if (q->number() < least_q)
    q->refuse(fmt::format("Q must be {} or more, not {}; leave the key out for no loss", least_q,
                          q->number()));
  return 1 / q->number();
}

Material read_material(const Entry& entry, waves::Problem& problem) {
  const Section section(entry, {"density", "vp", "vs", "vpv", "vph", "vsv", "vsh", "eta", "axis",
                                "stiffness", "q_mu", "q_kappa", "z_range"});
  constexpr double far = std::numeric_limits<double>::infinity();
  Material material{read_elasticity(section), -far, far, entry.place()};
  material.medium.loss = {read_loss(section, "q_kappa", material.medium),
                          read_loss(section, "q_mu", material.medium)};
  if (section.find("stiffness")) problem.is_transverse = false;
  if (const std::optional<Entry> range = section.find("z_range")) {
    material.lowest_z = range->list(2)[0].number();
    material.highest_z = range->list(2)[1].number();
    if (material.lowest_z >= material.highest_z) range->refuse("put the lower z first (z is up)");
  }
  return material;
}

/// The band ends at the highest frequency that the mesh resolves, and is as wide as the solids can
/// fit to a few percent.
toml::array default_band(const Case& input, int solids) {
  double edge = 0;
  for (int axis = 0; axis < 3; ++axis)
    edge = std::max(edge, input.box.size[axis] / static_cast<double>(input.box.elements[axis]));
  double speed = std::numeric_limits<double>::infinity();
  for (const Material& material : input.materials)
    speed = std::min(speed, material.medium.slow_speed());
  const double highest = speed * input.problem.degree / (4 * edge);
  return toml::array{highest / std::pow(10, std::max(0.25, 0.875 * (solids - 1))), highest};
}

}  // namespace

void read_materials(const Entry& list, Case& input) {
  const std::vector<Entry> entries = list.list();
  if (entries.size() > max_materials) list.refuse(fmt::format("the limit is {}", max_materials));
  std::vector<Material> materials;
  materials.reserve(entries.size());
  for (const Entry& entry : entries) materials.push_back(read_material(entry, input.problem));

  const mesh::GridIndex& grid = input.box.elements;
  std::vector<bool> is_used(materials.size());
  input.problem.kind_shares = {};
  for (mesh::GlobalId layer = 0; layer < grid[2]; ++layer) {
    const double z = input.problem.mesh->element(layer * grid[0] * grid[1]).shape.centre.z;
    std::size_t count = materials.size();
    while (count > 0 && !materials[count - 1].holds(z)) --count;
    if (count == 0) {
      list.refuse(fmt::format(
          "none applies to the elements centred at z = {}; widen a z_range, or put first a "
          "material without one",
          z));
    }
    is_used[count - 1] = true;
    const waves::Kind kind = materials[count - 1].medium.kind();
    input.box.layer_costs.push_back(waves::cost_of(kind));
    input.problem.kind_shares[static_cast<int>(kind)] += 1 / static_cast<double>(grid[2]);
  }
  for (std::size_t m = 0; m < materials.size(); ++m) {
    if (is_used[m]) {
      input.materials.push_back(materials[m]);
    } else {
      input.warnings.push_back(entries[m].place() +
                               ": applies to no element. An element takes the last material whose "
                               "z_range holds its centre.");
    }
  }
  input.problem.mesh = std::make_shared<mesh::BoxMesh>(input.box);
  input.problem.model = layered_model(std::move(materials));
}

void read_attenuation(const Section& root, Case& input) {
  double largest_q = 0;
  for (const Material& material : input.materials) {
    largest_q = std::max({largest_q, material.medium.loss.kappa, material.medium.loss.mu});
  }
  if (largest_q == 0 && !root.find("attenuation")) return;
  const Section section(root.get("attenuation", toml::table{}),
                        {"band", "reference_frequency", "solids"});
  const int solids = static_cast<int>(section.get("solids", 3).integer(1, max_solids));
  const Entry band = section.get("band", default_band(input, solids));
  const waves::AttenuationSettings settings{band.list(2)[0].positive(), band.list(2)[1].positive(),
                                            section.get("reference_frequency", 1.0).positive(),
                                            solids};
  if (settings.lowest_frequency >= settings.highest_frequency)
    band.refuse("put the lower frequency first");
  if (largest_q == 0) {
    input.warnings.push_back(section.place() +
                             ": no material has q_mu or q_kappa, so nothing attenuates.");
    return;
  }
  input.problem.attenuation = waves::Attenuation(settings, largest_q);
  for (const Material& material : input.materials) {
    for (const double q : {material.medium.loss.kappa, material.medium.loss.mu}) {
      if (q == 0 || input.problem.attenuation.is_dissipative(q)) continue;
      section.refuse(fmt::format(
          "{} solids cannot give Q = {:.4g} of {} from {:.4g} to {:.4g} Hz; use fewer solids or a "
          "wider band, or for a low Q a narrower one near the reference frequency",
          solids, 1 / q, material.place, settings.lowest_frequency, settings.highest_frequency));
    }
  }
}

}  // namespace starsem::io
