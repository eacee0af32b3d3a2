// What one material is.
#include <fmt/format.h>

#include <algorithm>

#include "miniapp/io/case_sections.hpp"
#include "miniapp/io/model_file.hpp"
#include "miniapp/readers/grids.hpp"

namespace starsem::io {
namespace {

using waves::Medium;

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
  const mesh::Point axis = direction_of(section.get("axis", toml::array{0, 0, 1}));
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

double read_loss(const Section& section, std::string_view key) {
  const std::optional<Entry> q = section.find(key);
  if (!q) return 0;

  if (q->number() < least_q)
    q->refuse(fmt::format("Q must be {} or more, not {}; leave the key out for no loss", least_q,
                          q->number()));
  return 1 / q->number();
}

/// Of a point of a tomography grid.
Medium gridded_medium(const double* values, bool is_fluid, bool has_q) {
  Medium medium = Medium::from_speeds(values[2], values[0], is_fluid ? 0 : values[1]);
  if (has_q && !is_fluid) medium.set_wave_losses(values[3], values[4]);
  return medium;
}

Material read_grid(const Section& section, Reading& input) {
  const auto grid = std::make_shared<const Grid>(read_tomography(input.path_at(section, "grid")));
  const bool has_q = grid->values_per_point > 3 && !section.get("lossless", false).is_true();
  if (section.find("vs") && section["vs"].number() != 0)
    section["vs"].refuse("beside a grid it can only be 0, which makes a fluid");
  const bool is_fluid = section.find("vs") || grid->values[1] == 0;
  waves::Loss largest;
  for (std::size_t first = 0; first < grid->values.size(); first += grid->values_per_point) {
    if (!section.find("vs") && (grid->values[first + 1] == 0) != is_fluid) {
      section["grid"].refuse("has vs = 0 at some points only; give a fluid a material of its own");
    }
    const waves::Loss loss = gridded_medium(&grid->values[first], is_fluid, has_q).loss;
    largest = {std::max(largest.kappa, loss.kappa), std::max(largest.mu, loss.mu)};
  }
  if (!section.find("region") && !section.find("z_range") &&
      !grid->covers(input.problem.mesh->bounds())) {
    input.warnings.push_back(section["grid"].place() +
                             ": does not cover the mesh; beyond it, the nearest values hold.");
  }
  return {[=](const mesh::Element& /*element*/, const mesh::Point& x) {
            return gridded_medium(grid->at(x).data(), is_fluid, has_q);
          },
          {largest.kappa, largest.mu}};
}

}  // namespace

const Words material_keys{"density", "vp",       "vs",    "vpv",       "vph",    "vsv",
                          "vsh",     "eta",      "axis",  "stiffness", "q_mu",   "q_kappa",
                          "grid",    "lossless", "model", "region",    "z_range"};

Material read_material(const Section& section, Reading& input) {
  const waves::Loss loss{read_loss(section, "q_kappa"), read_loss(section, "q_mu")};
  Material material;
  if (section.find("grid")) {
    material = read_grid(
        Section(section, {"grid", "lossless", "vs", "q_mu", "q_kappa", "region", "z_range"}),
        input);
  } else if (section.find("model")) {
    material.model = read_model_file(
        input.path_at(Section(section, {"model", "q_mu", "q_kappa", "region", "z_range"}), "model"),
        input.problem);
  } else {
    Medium medium = read_elasticity(section);
    if (loss.any() && medium.mu == 0)
      section.refuse("a fluid does not attenuate here; leave out q_mu and q_kappa");
    if (section.find("stiffness")) input.problem.is_transverse = false;
    medium.loss = loss;
    return {[medium](const mesh::Element& /*element*/, const mesh::Point& /*x*/) { return medium; },
            {loss.kappa, loss.mu}};
  }
  if (!loss.any()) return material;
  return {[loss, model = material.model](const mesh::Element& element, const mesh::Point& x) {
            Medium medium = model(element, x);
            if (medium.mu > 0) medium.loss = loss;
            return medium;
          },
          {loss.kappa, loss.mu}};
}

}  // namespace starsem::io
