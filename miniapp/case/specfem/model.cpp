// The keys that put another model in the place of the mesh's materials, or add to them.
#include <fmt/format.h>

#include <algorithm>

#include "miniapp/case/specfem/directory.hpp"
#include "miniapp/case/specfem/tables.hpp"

namespace starsem::io {
namespace {

bool is_fluid(const toml::table& material) { return material["vs"].value<double>() == 0.0; }

/// The material keeps its region, and its Q if it `keeps_q`.
void use_grid(toml::table& material, const Path& file, bool keeps_q) {
  toml::table gridded{{"grid", file.string()}};
  if (is_fluid(material)) gridded.insert("sea", true);
  for (const auto& [key, value] : material) {
    if (key == "region" || key == "sea" || (keeps_q && key.str().starts_with("q_")))
      gridded.insert(key, value);
  }
  material = std::move(gridded);
}

/// Unless some materials name their files, each has one of a fixed name.
void use_tomography(toml::array& materials, const Path& folder, bool attenuates) {
  const auto names_file = [](const toml::node& own) { return own.as_table()->contains("grid"); };
  if (std::ranges::any_of(materials, names_file)) return;
  for (toml::node& node : materials) {
    toml::table& material = *node.as_table();
    const std::string number = fmt::format("_{:0>2}", material["region"].value_or(""));
    use_grid(material,
             folder / fmt::format("tomography_model{}.xyz", materials.size() > 1 ? number : ""),
             /*keeps_q=*/false);
    material.insert("lossless", !attenuates);
  }
}

/// Each material would hold the cubes again, so they stay apart only for their Q.
void use_sep_model(toml::array& materials, const Path& folder, bool keeps_q) {
  if (!keeps_q) materials = toml::array{toml::table{}};
  for (toml::node& node : materials) {
    use_grid(*node.as_table(), folder / "vp.H", keeps_q);
    node.as_table()->insert("nearest", true);
    node.as_table()->insert("extend", true);
  }
}

void use_olsens_rule(toml::array& materials, double ratio) {
  for (toml::node& node : materials) {
    toml::table& material = *node.as_table();
    material.erase("q_mu");
    material.erase("q_kappa");
    if (!is_fluid(material)) material.insert("olsen", ratio);
  }
}

}  // namespace

bool has_anisotropy(const ParFile& given) {
  return given.is_on("ANISOTROPY") || lower_case(given.text("MODEL", "")) == "aniso";
}

std::optional<toml::array> translate_model(const ParFile& given, const Path& folder,
                                           const toml::table& mesh) {
  const std::string name = lower_case(given.text("MODEL", "default"));
  const bool attenuates = given.is_on("ATTENUATION");
  const bool has_olsen = attenuates && given.is_on("USE_OLSEN_ATTENUATION");
  const bool is_anisotropic = has_anisotropy(given);
  if (name == "default" && !is_anisotropic && !has_olsen) return std::nullopt;

  toml::array materials;
  if (name == "1d_prem" || name == "1d_socal" || name == "1d_cascadia") {
    materials.push_back(toml::table{{"profile", name.substr(3)}, {"lossless", !attenuates}});
  } else if (name == "default" || name == "aniso" || name == "tomo" || name == "sep") {
    const Path root = std::filesystem::absolute(folder);
    const Path tomography = root / mesh["tomography"].value_or("");
    materials = translate_materials(folder / mesh["path"].value_or(""), tomography, attenuates,
                                    is_anisotropic);
    if (name == "tomo") use_tomography(materials, tomography, attenuates);
    if (name == "sep") {
      if (is_anisotropic) given.refuse("ANISOTROPY", "a SEP model is isotropic; switch it off");
      use_sep_model(materials, root / given.text("SEP_MODEL_DIRECTORY", ""),
                    attenuates && !has_olsen);
    }
  } else {
    given.refuse("MODEL",
                 "must be default, aniso, 1d_prem, 1d_socal, 1d_cascadia, tomo or sep; give any "
                 "other model as a tomography file");
  }
  if (has_olsen) use_olsens_rule(materials, given.number("OLSEN_ATTENUATION_RATIO"));
  return materials;
}

}  // namespace starsem::io
