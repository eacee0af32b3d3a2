#include "miniapp/readers/specfem_case.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "miniapp/readers/text_file.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

namespace fs = std::filesystem;

/// The lines `KEY = value`. A key that is left out is false, or has the value that is given here.
class Parameters {
 public:
  explicit Parameters(const Path& path) : name_(path.string()) {
    for (TextFile file(path, max_list_bytes, "="); file.next();) {
      if (file.words().size() > 1 && file.line().find('=') == std::string_view::npos)
        file.refuse("expected KEY = value");
      const std::string value =
          file.words().size() > 1 ? std::string(file.words()[1].begin(), file.line().end()) : "";
      const auto [line, is_new] =
          lines_.try_emplace(lower_case(file.words()[0]), value, file.place());
      if (!is_new && line->second.first != value)
        file.refuse(fmt::format("{} already has another value; remove one", file.words()[0]));
    }
  }

  std::string text(std::string_view key, std::string_view fallback) const {
    const auto found = lines_.find(lower_case(key));
    return found != lines_.end() ? found->second.first : std::string(fallback);
  }

  bool is_on(std::string_view key) const {
    std::string word = lower_case(text(key, "f"));
    std::erase(word, '.');
    if (word != "true" && word != "t" && word != "false" && word != "f")
      refuse(key, "must be .true. or .false.");
    return word[0] == 't';
  }

  double number(std::string_view key, std::string_view fallback = "") const {
    const std::optional<double> value = number_in(text(key, fallback));
    if (!value) refuse(key, "must be there, as a finite number with a decimal point");
    return *value;
  }

  std::string place(std::string_view key) const {
    const auto found = lines_.find(lower_case(key));
    return fmt::format("{}: {}", found != lines_.end() ? found->second.second : name_, key);
  }

  [[noreturn]] void refuse(std::string_view key, std::string_view reason) const {
    throw InputError(fmt::format("{}: {}", place(key), reason));
  }

 private:
  std::string name_;
  std::map<std::string, std::pair<std::string, std::string>> lines_;  ///< the value and the place
};

void refuse_what_is_lacking(const Parameters& given, const Path& folder) {
  for (const auto& [key, remedy] : std::initializer_list<std::pair<const char*, const char*>>{
           {"PML_CONDITIONS", "use STACEY_ABSORBING_CONDITIONS"},
           {"USE_LDDRK", "for a higher order, use --set time.scheme=stormer3"},
           {"LTS_MODE", "switch it off"},
           {"GRAVITY", "switch it off"},
           {"ANISOTROPY", "give the materials in a TOML case"},
           {"APPROXIMATE_OCEAN_LOAD", "mesh the water, or use --set ocean.depth=METRES"},
           {"USE_OLSEN_ATTENUATION", "give Q with the materials"},
           {"USE_SOURCE_ENCODING", "switch it off"},
           {"USE_TRICK_FOR_BETTER_PRESSURE", "switch it off"},
           {"COUPLE_WITH_INJECTION_TECHNIQUE", "switch it off"},
           {"INVERSE_FWI_FULL_PROBLEM", "switch it off"}}) {
    if (given.is_on(key)) given.refuse(key, fmt::format("StarSEM does not have this; {}", remedy));
  }
  if (lower_case(given.text("MODEL", "default")) != "default")
    given.refuse("MODEL", "only 'default' is supported: the materials of the mesh");
  if (given.number("NOISE_TOMOGRAPHY", "0") != 0)
    given.refuse("NOISE_TOMOGRAPHY", "StarSEM does not have this; set it to 0");
  if (given.number("SIMULATION_TYPE", "1") == 2)
    given.refuse("SIMULATION_TYPE", "StarSEM has no adjoint run without kernels; use 1 or 3");
  if (given.number("NUMBER_OF_SIMULTANEOUS_RUNS", "1") != 1)
    given.refuse("NUMBER_OF_SIMULTANEOUS_RUNS", "run each case by itself");
  if ((given.is_on("MOVIE_SURFACE") || given.is_on("MOVIE_VOLUME") ||
       given.is_on("CREATE_SHAKEMAP")) &&
      given.number("HDUR_MOVIE", "0") != 0) {
    given.refuse("HDUR_MOVIE",
                 "StarSEM does not smooth the source; set it to 0, and lengthen the half duration");
  }
  if (fs::exists(folder / "DATA/Par_file_faults")) {
    throw InputError((folder / "DATA/Par_file_faults").string() +
                     ": StarSEM has no faults; use point sources, and remove the file");
  }
}

std::string mesh_folder(const Path& folder) {
  for (const char* name : {"MESH", "MESH-default"}) {
    if (fs::exists(folder / name / "mesh_file")) return name;
  }
  throw InputError(
      folder.string() +
      ": has no MESH/mesh_file or MESH-default/mesh_file. StarSEM does not have the "
      "internal mesher (meshfem3D_files); set SAVE_MESH_AS_CUBIT there, which writes a text mesh");
}

/// Where SPECFEM3D has no condition, a solid is free and a fluid has a wall.
toml::table boundaries(const Parameters& given) {
  const bool absorbs = given.is_on("STACEY_ABSORBING_CONDITIONS");
  toml::array absorbing;
  toml::array walls{"unnamed"};
  for (const char* name : {"xmin", "xmax", "ymin", "ymax"})
    (absorbs ? absorbing : walls).push_back(name);
  if (!given.is_on("BOTTOM_FREE_SURFACE")) (absorbs ? absorbing : walls).push_back("zmin");
  if (absorbs && given.is_on("STACEY_INSTEAD_OF_FREE_SURFACE")) absorbing.push_back("zmax");
  return toml::table{{"absorbing", absorbing}, {"walls", walls}};
}

toml::table outputs(const Parameters& given, const Path& folder,
                    std::vector<std::string>& warnings) {
  toml::array fields;
  for (const std::string field :
       {"DISPLACEMENT", "VELOCITY", "ACCELERATION", "PRESSURE", "STRAIN"}) {
    if (given.is_on("SAVE_SEISMOGRAMS_" + field)) fields.push_back(lower_case(field));
  }
  for (const char* key :
       {"SU_FORMAT", "HDF5_FORMAT", "USE_BINARY_FOR_SEISMOGRAMS", "SAVE_ALL_SEISMOS_IN_ONE_FILE",
        "CREATE_SHAKEMAP", "OUTPUT_ENERGY", "SAVE_MOHO_MESH"}) {
    if (given.is_on(key)) warnings.push_back(given.place(key) + ": StarSEM does not write this.");
  }
  if (given.is_on("ANISOTROPIC_KL"))
    warnings.push_back(given.place("ANISOTROPIC_KL") +
                       ": for those kernels, give --anisotropic-kernels.");
  if (given.number("SIMULATION_TYPE", "1") == 3) {
    warnings.push_back(
        fmt::format("{}: the command decides what is run; for kernels, it is 'starsem adjoint {}'.",
                    given.place("SIMULATION_TYPE"), folder.string()));
  }
  return toml::table{{"fields", fields},
                     {"formats", toml::array{given.is_on("ASDF_FORMAT") ? "asdf" : "ascii"}},
                     {"decimation", given.number("NTSTEP_BETWEEN_OUTPUT_SAMPLE", "1")}};
}

toml::table translate_material(const TextFile& file, const Path& tomography_folder,
                               bool attenuates) {
  if (file.words().size() < 5)
    file.require_words(
        8, "a material's domain, number, density, vp, vs, Q_kappa, Q_mu and anisotropy");
  const std::int64_t domain = file.integer(0, 1, 3);
  if (domain == 3) file.refuse("StarSEM has no poroelasticity; use domain 1 (fluid) or 2 (solid)");
  toml::table material{{"region", std::to_string(file.integer(1, -max_label, max_label))}};
  if (domain == 1) material.insert("vs", 0);
  if (file.number(1) < 0) {
    if (lower_case(file.words()[2]) != "tomography")
      file.refuse("of the materials with negative numbers, only 'tomography' is supported");
    material.insert("grid", (tomography_folder / file.words()[4]).string());
    material.insert("lossless", !attenuates);
    return material;
  }
  file.require_words(8,
                     "a material's domain, number, density, vp, vs, Q_kappa, Q_mu and anisotropy");
  const double vs = domain == 1 ? 0 : file.number(4);
  if (file.number(2) <= 0 || (domain == 2 && vs <= 0) || vs >= std::sqrt(0.75) * file.number(3)) {
    file.refuse("the density and vp must be above 0, and a solid's vs between 0 and 0.866 vp");
  }
  material.insert("density", file.number(2));
  material.insert("vp", file.number(3));
  material.insert("vs", vs);
  constexpr double no_loss = 9999;
  for (const auto& [key, word] : {std::pair{"q_kappa", 5}, {"q_mu", 6}}) {
    if (!attenuates || domain == 1 || file.number(word) >= no_loss) continue;
    if (file.number(word) < 2) file.refuse("Q must be 2 or more; 9999 stands for no loss");
    material.insert(key, file.number(word));
  }
  return material;
}

}  // namespace

toml::table translate_par_file(const Path& folder, std::vector<std::string>& warnings) {
  const Parameters given(folder / "DATA/Par_file");
  refuse_what_is_lacking(given, folder);
  const char* vertical = given.is_on("USE_SOURCES_RECEIVERS_Z") ? "z" : "depth";
  toml::table mesh{{"type", "specfem"},
                   {"path", mesh_folder(folder)},
                   {"tomography", given.text("TOMOGRAPHY_PATH", "DATA/tomo_files")}};
  if (!given.is_on("SUPPRESS_UTM_PROJECTION"))
    mesh.insert("utm_zone", given.number("UTM_PROJECTION_ZONE"));
  const char* function = given.is_on("USE_EXTERNAL_SOURCE_FILE")   ? "external"
                         : given.is_on("USE_RICKER_TIME_FUNCTION") ? "ricker"
                                                                   : "listed";
  toml::table document{
      {"mesh", mesh},
      {"boundary", boundaries(given)},
      {"time", toml::table{{"dt", given.number("DT")}, {"steps", given.number("NSTEP")}}},
      {"source",
       toml::array{toml::table{{"file", given.is_on("USE_FORCE_POINT_SOURCE") ? "DATA/FORCESOLUTION"
                                                                              : "DATA/CMTSOLUTION"},
                               {"vertical", vertical},
                               {"function", function}}}},
      {"receiver", toml::array{toml::table{{"file", "DATA/STATIONS"}, {"vertical", vertical}}}},
      {"output", outputs(given, folder, warnings)}};
  if (given.is_on("ATTENUATION")) {
    toml::table attenuation{{"reference_frequency", given.number("ATTENUATION_f0_REFERENCE")}};
    if (!given.is_on("COMPUTE_FREQ_BAND_AUTOMATIC")) {
      attenuation.insert("band", toml::array{1 / given.number("MAX_ATTENUATION_PERIOD"),
                                             1 / given.number("MIN_ATTENUATION_PERIOD")});
    }
    document.insert("attenuation", attenuation);
  }
  toml::table snapshots;
  if (given.is_on("MOVIE_SURFACE"))
    snapshots.insert("surface_every", given.number("NTSTEP_BETWEEN_FRAMES"));
  if (given.is_on("MOVIE_VOLUME"))
    snapshots.insert("volume_every", given.number("NTSTEP_BETWEEN_FRAMES"));
  if (!snapshots.empty()) {
    snapshots.insert("fields",
                     toml::array{given.is_on("SAVE_DISPLACEMENT") ? "displacement" : "velocity"});
    document.insert("snapshots", snapshots);
  }
  return document;
}

toml::array translate_materials(const Path& mesh_folder, const Path& tomography_folder,
                                bool attenuates) {
  toml::array materials;
  std::map<std::int64_t, bool> is_listed;
  for (TextFile file(mesh_folder / "nummaterial_velocity_file", max_list_bytes); file.next();) {
    materials.push_back(translate_material(file, tomography_folder, attenuates));
    if (std::exchange(is_listed[file.integer(1, -max_label, max_label)], true))
      file.refuse("a material of this number is listed already");
  }
  return materials;
}

}  // namespace starsem::io
