#include "miniapp/case/specfem/directory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "miniapp/case/specfem/tables.hpp"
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
  if (lower_case(given.text("MODEL", "default")) != "default")
    given.refuse("MODEL", "only 'default' is supported: the materials of the mesh");
  if (given.number("NOISE_TOMOGRAPHY", "0") != 0)
    given.refuse("NOISE_TOMOGRAPHY", "StarSEM does not have this; set it to 0");
  const double type = given.number("SIMULATION_TYPE", "1");
  if (type != 1 && type != 3)
    given.refuse("SIMULATION_TYPE", "StarSEM has no adjoint run without kernels; use 1 or 3");
  for (const char* key : {"READ_ADJSRC_ASDF", "SU_FORMAT"}) {
    if (type == 3 && given.is_on(key))
      given.refuse(key,
                   "StarSEM reads adjoint sources only as text; give SEM/*.adj, and switch it off");
  }
  if (given.number("NUMBER_OF_SIMULTANEOUS_RUNS", "1") != 1)
    given.refuse("NUMBER_OF_SIMULTANEOUS_RUNS", "run each case by itself");
  if ((given.is_on("MOVIE_SURFACE") || given.is_on("MOVIE_VOLUME") ||
       given.is_on("CREATE_SHAKEMAP")) &&
      given.number("HDUR_MOVIE", "0") != 0) {
    given.refuse("HDUR_MOVIE",
                 "StarSEM does not smooth the source; set it to 0, and lengthen the half duration");
  }
  if (std::filesystem::exists(folder / "DATA/Par_file_faults")) {
    throw InputError((folder / "DATA/Par_file_faults").string() +
                     ": StarSEM has no faults; use point sources, and remove the file");
  }
}

/// SPECFEM3D takes a whole number of output samples.
toml::table translate_time(const ParFile& given) {
  const double every = given.number("NTSTEP_BETWEEN_OUTPUT_SAMPLE", "1");
  for (const char* key : {"NSTEP", "NTSTEP_BETWEEN_OUTPUT_SAMPLE"}) {
    const double count = given.number(key, "1");
    if (count < 1 || count != std::floor(count))
      given.refuse(key, "must be a whole number above 0");
  }
  return toml::table{{"dt", given.number("DT")},
                     {"steps", every * std::ceil(given.number("NSTEP") / every)}};
}

}  // namespace

toml::table translate_par_file(const Path& folder, std::vector<std::string>& warnings) {
  const ParFile given(folder / "DATA/Par_file");
  judge_switches(given, warnings);
  refuse_what_is_lacking(given, folder);
  if (given.number("SIMULATION_TYPE", "1") == 3) {
    warnings.push_back(
        fmt::format("{}: the command decides what is run; for kernels, it is 'starsem adjoint {}'.",
                    given.place("SIMULATION_TYPE"), folder.string()));
  }
  const char* vertical = given.is_on("USE_SOURCES_RECEIVERS_Z") ? "z" : "depth";
  toml::table document{
      {"mesh", translate_mesh(given, folder)},
      {"boundary", translate_boundaries(given)},
      {"time", translate_time(given)},
      {"source", toml::array{translate_source(given, vertical)}},
      {"receiver", toml::array{toml::table{{"file", "DATA/STATIONS"}, {"vertical", vertical}}}},
      {"output", translate_output(given)}};
  if (given.is_on("ATTENUATION")) document.insert("attenuation", translate_attenuation(given));
  if (given.is_on("MOVIE_SURFACE") || given.is_on("MOVIE_VOLUME"))
    document.insert("snapshots", translate_movies(given, warnings));
  return document;
}

}  // namespace starsem::io
