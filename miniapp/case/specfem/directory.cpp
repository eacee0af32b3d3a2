#include "miniapp/case/specfem/directory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "miniapp/case/specfem/tables.hpp"
#include "miniapp/case/time.hpp"
#include "miniapp/io/tables/par_file_keys.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

void judge_switches(const ParFile& given, std::vector<std::string>& warnings) {
  std::vector<std::string> refusals;
  for (const auto& [treatment, names, advice] : par_file_keys) {
    for (const std::string_view key : names) {
      if (treatment == Treatment::refused && given.is_on(key)) {
        refusals.push_back(
            fmt::format("{}: StarSEM does not have this; {}", given.place(key), advice));
      }
      if (treatment == Treatment::unwritten && given.is_on(key)) {
        warnings.push_back(
            fmt::format("{}: StarSEM does not write this; {}.", given.place(key), advice));
      }
    }
  }
  if (!refusals.empty()) throw InputError(fmt::format("{}", fmt::join(refusals, "\n")));
}

void refuse_what_is_lacking(const ParFile& given, const Path& folder) {
  if (given.is_on("COUPLE_WITH_INJECTION_TECHNIQUE") &&
      given.number("INJECTION_TECHNIQUE_TYPE") != 3) {
    given.refuse("INJECTION_TECHNIQUE_TYPE",
                 "StarSEM has no coupling with DSM or AxiSEM; use 3, which is a plane wave");
  }
  const double type = given.number("SIMULATION_TYPE", "1");
  if (type != 1 && type != 2 && type != 3) given.refuse("SIMULATION_TYPE", "must be 1, 2 or 3");
  if (type != 1 && given.is_on("READ_ADJSRC_ASDF")) {
    given.refuse("READ_ADJSRC_ASDF",
                 "StarSEM reads adjoint sources only as text or Seismic Unix; give SEM/*.adj, and "
                 "switch it off");
  }
  for (const std::string& run : runs_of(given)) {
    const Path faults = folder / run / "DATA/Par_file_faults";
    if (!std::filesystem::exists(faults)) continue;
    throw InputError(faults.string() +
                     ": StarSEM has no faults; use point sources, and remove the file");
  }
}

/// SPECFEM3D takes a whole number of output samples, and as many lags before 0 as after it. Two
/// steps of Störmer's scheme are about as stable as one of its Runge-Kutta scheme.
toml::table translate_time(const ParFile& given) {
  for (const char* key : {"NSTEP", "NTSTEP_BETWEEN_OUTPUT_SAMPLE"}) {
    const double count = given.number(key, "1");
    if (count < 1 || count > max_steps || count != std::floor(count))
      given.refuse(key, fmt::format("must be a whole number above 0, and at most {}", max_steps));
  }
  const double every = given.number("NTSTEP_BETWEEN_OUTPUT_SAMPLE", "1");
  const double steps = given.number("NSTEP");
  const bool has_lddrk = given.is_on("USE_LDDRK");
  // Under LTS_MODE, DT is the finest step. Files of sources and adjoint sources still count in it.
  if (given.is_on("LTS_MODE") && !has_lddrk && !is_of_noise(given) &&
      given.number("SIMULATION_TYPE", "1") == 1 && !given.is_on("USE_EXTERNAL_SOURCE_FILE"))
    return toml::table{{"duration", steps * given.number("DT")}};
  const double stretch = has_lddrk && given.is_on("INCREASE_CFL_FOR_LDDRK")
                             ? given.number("RATIO_BY_WHICH_TO_INCREASE_IT")
                             : 1;
  toml::table time{
      {"dt", stretch * given.number("DT")},
      {"steps", is_of_noise(given) ? 2 * steps - 1 : every * std::ceil(steps / every)}};
  if (!has_lddrk) return time;
  time.insert("scheme", "stormer3");
  time.insert("substeps", 2);
  return time;
}

void add_ocean(const ParFile& given, toml::table& document, std::vector<std::string>& warnings) {
  if (!given.is_on("APPROXIMATE_OCEAN_LOAD") || given.is_on("STACEY_INSTEAD_OF_FREE_SURFACE") ||
      given.is_on("PML_INSTEAD_OF_FREE_SURFACE"))
    return;
  document.insert("ocean", toml::table{{"level", 0}});
  if (!given.is_on("TOPOGRAPHY")) return;
  warnings.push_back(given.place("TOPOGRAPHY") +
                     ": the ocean's depth is that of the mesh's top, and not that of the file "
                     "which is compiled into SPECFEM3D.");
}

/// What makes the waves, and what records them.
void add_survey(const ParFile& given, const Path& folder, toml::table& document,
                std::vector<std::string>& warnings) {
  if (runs_of(given).size() > 1) {
    document.insert("shot", translate_runs(given, folder, warnings));
    return;
  }
  document.insert("receiver", toml::array{translate_stations(given, folder, "")});
  if (given.number("SIMULATION_TYPE", "1") == 2)
    document.insert("adjoint_field", toml::table{{"sources", "SEM"}});
  const bool has_movie = given.is_on("MOVIE_SURFACE") || given.is_on("MOVIE_VOLUME");
  if (is_of_noise(given)) {
    document.insert("noise", translate_noise(folder, *document["time"].as_table()));
    if (has_movie) warnings.push_back(given.place("NOISE_TOMOGRAPHY") + ": it has no movies here.");
    return;
  }
  document.insert("source", toml::array{translate_source(given, "")});
  if (given.is_on("COUPLE_WITH_INJECTION_TECHNIQUE"))
    document.insert("plane_wave", translate_plane_wave(given, folder));
  if (has_movie) document.insert("snapshots", translate_movies(given, warnings));
}

}  // namespace

toml::table translate_par_file(const Path& folder, const toml::table& chosen,
                               std::vector<std::string>& warnings) {
  const ParFile given(folder / "DATA/Par_file");
  judge_switches(given, warnings);
  refuse_what_is_lacking(given, folder);
  toml::table document{{"mesh", translate_mesh(given, folder)},
                       {"boundary", translate_boundaries(given)},
                       {"time", translate_time(given)},
                       {"output", translate_output(given)}};
  toml::table& mesh = *document["mesh"].as_table();
  for (const auto& [key, value] : chosen) {
    // A converted mesh is a file, and leaves the materials where they were.
    std::error_code unreadable;
    if (value.is_string() &&
        std::filesystem::is_directory(folder / value.value_or(std::string()), unreadable))
      mesh.insert_or_assign(key, value);
  }
  if (const auto materials = translate_model(given, folder, mesh))
    document.insert("material", *materials);
  if (given.is_on("PML_CONDITIONS")) {
    const Path mesh_folder = folder / mesh["path"].value_or(std::string());
    document.insert("pml", translate_pml(given, mesh_folder));
  }
  if (given.is_on("ATTENUATION"))
    document.insert("attenuation", translate_attenuation(given, warnings));
  add_ocean(given, document, warnings);
  add_survey(given, folder, document, warnings);
  return document;
}

SpecfemWishes wishes_of(const Path& folder) {
  const ParFile given(folder / "DATA/Par_file");
  return {is_of_noise(given), given.number("SIMULATION_TYPE", "1") == 3,
          given.is_on("ANISOTROPIC_KL") || given.is_on("ANISOTROPIC_VELOCITY_KL")};
}

}  // namespace starsem::io
