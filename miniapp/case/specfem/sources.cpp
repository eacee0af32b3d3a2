#include <algorithm>
#include <cmath>

#include "miniapp/case/specfem/tables.hpp"
#include "miniapp/io/tables/plane_wave_file.hpp"

namespace starsem::io {
namespace {

std::string_view convention_of(const ParFile& given) {
  std::string name = lower_case(given.text("CMT_CONVENTION_FORMAT", "USE"));
  std::erase_if(name, [](char c) { return c == '\'' || c == '"'; });
  if (name == "use" || name == "harvard") return "use";
  if (name == "ned" || name == "aki" || name == "aki&richards") return "ned";
  if (name == "nwu" || name == "stein" || name == "stein&wysession") return "nwu";
  given.refuse("CMT_CONVENTION_FORMAT", "must be USE, NED or NWU");
}

const char* vertical_of(const ParFile& given) {
  return given.is_on("USE_SOURCES_RECEIVERS_Z") ? "z" : "depth";
}

}  // namespace

toml::table translate_stations(const ParFile& given, const Path& folder, const Path& run) {
  const bool has_own = given.number("SIMULATION_TYPE", "1") != 1 && !is_of_noise(given) &&
                       std::filesystem::exists(folder / run / "DATA/STATIONS_ADJOINT");
  const Path file = run / (has_own ? "DATA/STATIONS_ADJOINT" : "DATA/STATIONS");
  toml::table receivers{{"file", file.string()}, {"vertical", vertical_of(given)}};
  // The main station of noise is given by its place among those that are kept.
  if (!is_of_noise(given)) receivers.insert("drop_outside", true);
  return receivers;
}

toml::table translate_source(const ParFile& given, const Path& run) {
  const bool is_force = given.is_on("USE_FORCE_POINT_SOURCE");
  if (is_force && given.has("FACTOR_FORCE_SOURCE")) {
    given.refuse(
        "FACTOR_FORCE_SOURCE",
        "give the force in DATA/FORCESOLUTION, as later releases do, and remove this line");
  }
  const char* function = given.is_on("USE_EXTERNAL_SOURCE_FILE")   ? "external"
                         : given.is_on("USE_RICKER_TIME_FUNCTION") ? "ricker"
                                                                   : "listed";
  const Path file = run / (is_force ? "DATA/FORCESOLUTION" : "DATA/CMTSOLUTION");
  toml::table source{
      {"file", file.string()}, {"vertical", vertical_of(given)}, {"function", function}};
  if (!is_force && convention_of(given) != "use") source.insert("convention", convention_of(given));
  if (given.is_on("USE_TRICK_FOR_BETTER_PRESSURE")) source.insert("pressure_trick", true);
  const bool has_movie =
      given.is_on("MOVIE_SURFACE") || given.is_on("MOVIE_VOLUME") || given.is_on("CREATE_SHAKEMAP");
  if (has_movie && given.number("HDUR_MOVIE", "0") != 0)
    source.insert("smoothing", std::abs(given.number("HDUR_MOVIE")));
  return source;
}

/// SPECFEM3D samples the wave at every few steps, and it comes out as many times too large. It
/// counts them in single precision.
toml::table translate_plane_wave(const ParFile& given, const Path& folder) {
  const std::string file = given.text("FKMODEL_FILE", "FKmodel");
  const auto rate = static_cast<float>(read_plane_wave_file(folder / file).sampling_frequency);
  const auto dt = static_cast<float>(std::clamp(given.number("DT"), 1e-20, 1e20));
  return toml::table{{"file", file}, {"scale", std::max(1.0F, std::floor(1 / rate / dt))}};
}

}  // namespace starsem::io
