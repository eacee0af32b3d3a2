#include <cmath>
#include <map>

#include "miniapp/case/specfem/directory.hpp"
#include "miniapp/case/specfem/tables.hpp"
#include "miniapp/io/meshes/mesher_files.hpp"

namespace starsem::io {
namespace {

/// SPECFEM3D's Q of 0, like 9999, stands for no loss.
void enter_losses(const TextFile& file, toml::table& material) {
  for (const auto& [key, word] : {std::pair{"q_kappa", 5}, {"q_mu", 6}}) {
    const double q = file.number(word);
    if (q <= 1e-6 || q >= 9999) continue;
    if (q < 2) file.refuse("Q must be 2 or more; 9999 stands for no loss");
    material.insert(key, q);
  }
}

/// SPECFEM3D's two models, after Chen and Tromp (2007), couple the normal strains to ε_yz. The
/// second also has moduli that are a tenth larger.
toml::table perturbed_stiffness(const TextFile& file, std::int64_t model) {
  const double p_modulus = file.number(2) * file.number(3) * file.number(3);
  const double growth = model == 2 ? 1.1 : 1;
  const double a = growth * p_modulus;
  const double mu = growth * file.number(2) * file.number(4) * file.number(4);
  toml::table stiffness;
  for (const char* key : {"c11", "c22", "c33"}) stiffness.insert(key, a);
  for (const char* key : {"c12", "c13", "c23"}) stiffness.insert(key, a - 2 * mu);
  for (const char* key : {"c44", "c55", "c66"}) stiffness.insert(key, mu);
  for (const char* key : {"c14", "c24", "c34"}) stiffness.insert(key, -0.4 * p_modulus);
  return stiffness;
}

toml::table translate_material(const TextFile& file, const Path& tomography_folder, bool attenuates,
                               bool is_anisotropic) {
  constexpr const char* columns =
      "a material's domain, number, density, vp, vs, Q_kappa, Q_mu and anisotropy";
  if (file.words().size() < 5) file.require_words(8, columns);
  const std::int64_t domain = file.integer(0, 1, 3);
  if (domain == 3) file.refuse("StarSEM has no poroelasticity; use domain 1 (fluid) or 2 (solid)");
  toml::table material{{"region", std::to_string(file.integer(1, -max_label, max_label))}};
  if (file.number(1) < 0) {
    if (lower_case(file.words()[2]) != "tomography")
      file.refuse("of the materials with negative numbers, only 'tomography' is supported");
    material.insert("grid", (tomography_folder / file.words()[4]).string());
    material.insert("lossless", !attenuates);
    // The acoustic domain is a fluid only where the file has one.
    if (domain == 1) material.insert("sea", true);
    return material;
  }
  file.require_columns(8, columns);
  if (domain == 1 && std::abs(file.number(4)) >= 1e-4)
    file.refuse("domain 1 is a fluid, but its vs is not 0; set vs to 0, or the domain to 2");
  const double vs = domain == 1 ? 0 : file.number(4);
  if (file.number(2) <= 0 || (domain == 2 && vs <= 0) || vs >= std::sqrt(0.75) * file.number(3)) {
    file.refuse("the density and vp must be above 0, and a solid's vs between 0 and 0.866 vp");
  }
  material.insert("density", file.number(2));
  if (is_anisotropic && domain == 2 && file.number(7) > 0) {
    material.insert("stiffness", perturbed_stiffness(file, file.integer(7, 1, 2)));
  } else {
    material.insert("vp", file.number(3));
    material.insert("vs", vs);
  }
  if (attenuates && domain == 2) enter_losses(file, material);
  return material;
}

TextFile open_materials(const Path& mesh_folder) {
  if (has_mesher_files(mesh_folder)) return mesher_materials(mesh_folder);
  return {mesh_folder / "nummaterial_velocity_file", max_list_bytes, ","};
}

}  // namespace

toml::table translate_attenuation(const ParFile& given, std::vector<std::string>& warnings) {
  if (given.has("FULL_ATTENUATION_SOLID") && !given.is_on("FULL_ATTENUATION_SOLID")) {
    given.refuse("FULL_ATTENUATION_SOLID",
                 "Q_kappa always counts; set it to 9999 in the materials, and remove this line");
  }
  toml::table attenuation{{"reference_frequency", given.number("ATTENUATION_f0_REFERENCE")},
                          {"solids", 3},
                          {"band", "specfem"}};
  if (has_anisotropy(given)) {
    attenuation.insert_or_assign("reference_frequency", "infinite");
    warnings.push_back(given.place("ATTENUATION_f0_REFERENCE") +
                       ": with anisotropy, SPECFEM3D ignores this, and takes the speeds for those "
                       "at infinite frequency. So does StarSEM.");
  }
  // Releases without the switch had no periods either, and chose the band themselves.
  const bool is_automatic =
      given.has("COMPUTE_FREQ_BAND_AUTOMATIC")
          ? given.is_on("COMPUTE_FREQ_BAND_AUTOMATIC")
          : !given.has("MIN_ATTENUATION_PERIOD") && !given.has("MAX_ATTENUATION_PERIOD");
  if (!is_automatic) {
    attenuation.insert_or_assign("band", toml::array{1 / given.number("MAX_ATTENUATION_PERIOD"),
                                                     1 / given.number("MIN_ATTENUATION_PERIOD")});
  }
  return attenuation;
}

toml::array translate_materials(const Path& mesh_folder, const Path& tomography_folder,
                                bool attenuates, bool is_anisotropic) {
  toml::array materials;
  std::map<std::int64_t, toml::table> of_number;
  for (TextFile file = open_materials(mesh_folder); file.next();) {
    const toml::table material =
        translate_material(file, tomography_folder, attenuates, is_anisotropic);
    const auto [first, is_new] =
        of_number.emplace(file.integer(1, -max_label, max_label), material);
    if (is_new) materials.push_back(material);
    if (first->second != material)
      file.refuse("a material of this number is listed already, with other values; remove one");
  }
  return materials;
}

}  // namespace starsem::io
