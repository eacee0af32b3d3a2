// SPECFEM3D's simultaneous runs, which are shots.
#include <fmt/format.h>

#include <cmath>

#include "miniapp/case/specfem/tables.hpp"

namespace starsem::io {
namespace {

constexpr const char* count_of_runs = "NUMBER_OF_SIMULTANEOUS_RUNS";

void require_one_model(const ParFile& given, const Path& run) {
  const Path tomography = tomography_folder(given);
  std::error_code unreadable;
  const bool has_grids =
      tomography.is_relative() && std::filesystem::exists(run / tomography, unreadable);
  if (given.is_on("BROADCAST_SAME_MESH_AND_MODEL") || !(has_grids || mesh_folder_in(run))) return;
  given.refuse("BROADCAST_SAME_MESH_AND_MODEL",
               fmt::format("{} has a mesh or a model of its own, and StarSEM's runs share one; "
                           "switch this on, or run each case by itself",
                           run.filename().string()));
}

}  // namespace

std::vector<std::string> runs_of(const ParFile& given) {
  const double count = given.number(count_of_runs, "1");
  if (count < 1 || count > 9999 || count != std::floor(count))
    given.refuse(count_of_runs, "must be a whole number from 1 to 9999");
  if (count == 1) return {""};
  std::vector<std::string> runs;
  for (int run = 1; run <= count; ++run) runs.push_back(fmt::format("run{:04}", run));
  return runs;
}

toml::array translate_runs(const ParFile& given, const Path& folder,
                           std::vector<std::string>& warnings) {
  if (is_of_noise(given) || given.is_on("COUPLE_WITH_INJECTION_TECHNIQUE") ||
      given.number("SIMULATION_TYPE", "1") == 2) {
    given.refuse(
        count_of_runs,
        "must be 1 with noise, a plane wave or SIMULATION_TYPE 2; run each case by itself");
  }
  if (given.is_on("MOVIE_SURFACE") || given.is_on("MOVIE_VOLUME"))
    warnings.push_back(given.place(count_of_runs) + ": they have no movies here.");
  toml::array shots;
  for (const std::string& run : runs_of(given)) {
    if (!shots.empty()) require_one_model(given, folder / run);
    shots.push_back(toml::table{{"name", run},
                                {"source", toml::array{translate_source(given, run)}},
                                {"receiver", toml::array{translate_stations(given, folder, run)}}});
  }
  return shots;
}

}  // namespace starsem::io
