#include "miniapp/waves/input/medium/material.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "miniapp/waves/input/medium/model_file.hpp"
#include "miniapp/waves/input/medium/pml.hpp"
#include "miniapp/waves/model/profiles.hpp"

namespace starsem::io {
namespace {

using waves::Medium;

constexpr double least_q = 2;
constexpr std::size_t max_materials = 10'000;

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

Material read_profile(const Section& section, const Reading& input) {
  const auto name =
      static_cast<waves::Profile>(section["profile"].choice({"prem", "socal", "cascadia"}));
  const bool is_lossless = section.get("lossless", false).is_true();
  const Surface surface = name == waves::Profile::socal ? nullptr : surface_of(input);
  const auto model = [=](const mesh::Element& element, const mesh::Point& x) {
    Medium medium = waves::medium_of(name, (surface ? surface(element, x) : 0) - x.z);
    if (is_lossless) medium.loss = {};
    return medium;
  };
  return {model, {is_lossless ? 0 : waves::largest_loss(name)}};
}

/// With no losses but those of its file or its profile.
Material read_medium(const Section& section, Reading& input) {
  const auto with_only = [&](Words keys) {
    keys.insert(keys.end(), {"q_mu", "q_kappa", "olsen", "region", "z_range"});
    return Section(section, keys);
  };
  if (section.find("grid")) {
    return continued_into_pml(
        read_grid(with_only({"grid", "lossless", "extend", "sea", "nearest", "vs"}), input), input);
  }
  if (section.find("profile"))
    return continued_into_pml(read_profile(with_only({"profile", "lossless"}), input), input);
  if (section.find("model"))
    return {read_model_file(input.path_at(with_only({"model"}), "model"), input), {}};
  if (section.find("stiffness")) input.problem.is_transverse = false;
  return {[medium = read_elasticity(section)](const mesh::Element& /*element*/,
                                              const mesh::Point& /*x*/) { return medium; },
          {}};
}

}  // namespace

std::vector<Section> material_sections(const Section& root) {
  const Words keys{"density", "vp",       "vs",     "vpv",       "vph",     "vsv",
                   "vsh",     "eta",      "axis",   "stiffness", "q_mu",    "q_kappa",
                   "grid",    "lossless", "extend", "sea",       "nearest", "profile",
                   "olsen",   "model",    "region", "z_range"};
  const std::vector<Entry> entries = root["material"].list();
  if (entries.size() > max_materials)
    root["material"].refuse(fmt::format("the limit is {}", max_materials));
  std::vector<Section> sections;
  sections.reserve(entries.size());
  for (const Entry& entry : entries) sections.emplace_back(entry, keys);
  return sections;
}

std::array<double, 2> read_z_range(const Section& section) {
  const std::optional<Entry> range = section.find("z_range");
  if (!range) return {-HUGE_VAL, HUGE_VAL};
  const std::array bounds{range->list(2)[0].number(), range->list(2)[1].number()};
  if (bounds[0] >= bounds[1]) range->refuse("put the lower z first (z is up)");
  return bounds;
}

Material read_material(const Section& section, Reading& input) {
  const waves::Loss loss{read_loss(section, "q_kappa"), read_loss(section, "q_mu")};
  const std::optional<Entry> olsen = section.find("olsen");
  const std::optional<Entry> vs = section.find("vs");
  if ((loss.any() || olsen) && vs && vs->number() == 0)
    section.refuse("a fluid does not attenuate here; leave out q_mu and q_kappa, or olsen");
  if (loss.any() && olsen) olsen->refuse("gives Q; leave it out, or q_mu and q_kappa");
  Material material = read_medium(section, input);
  if (!loss.any() && !olsen) return material;
  return {[loss, ratio = olsen ? olsen->positive() : 0, model = material.model](
              const mesh::Element& element, const mesh::Point& x) {
            Medium medium = model(element, x);
            if (medium.mu > 0) medium.loss = ratio > 0 ? waves::olsen_loss(medium, ratio) : loss;
            return medium;
          },
          {loss.kappa, olsen ? 1 / waves::least_olsen_q : loss.mu},
          material.require_fit};
}

}  // namespace starsem::io
