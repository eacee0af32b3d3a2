// The folder NOISE_TOMOGRAPHY.
#include <algorithm>
#include <cmath>

#include "miniapp/case/specfem/tables.hpp"
#include "miniapp/io/tables/survey_files.hpp"
#include "miniapp/io/traces/series.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

void require_uniform_noise(const Path& switch_file) {
  if (!std::filesystem::exists(switch_file)) return;
  TextFile file(switch_file, max_list_bytes);
  if (!file.next() || file.number(0) == 0) return;
  file.refuse(
      "such a distribution goes by SPECFEM3D's own numbering of the nodes; set it to 0, and give "
      "noise.patch");
}

std::string main_station(const Path& folder) {
  const std::vector<ListedStation> stations = read_station_file(folder / "DATA/STATIONS");
  TextFile file(folder / "NOISE_TOMOGRAPHY/irec_main_noise", max_list_bytes);
  file.require_line(1, "the number of the main station in STATIONS");
  return stations[file.integer(0, 1, std::ssize(stations)) - 1].name;
}

/// SPECFEM3D scales the autocorrelation to a peak of 1.
toml::array main_force(const Path& direction, const Path& autocorrelation, const TimeAxis& lags) {
  double peak = 0;
  for (const double value : read_series_on(autocorrelation, lags))
    peak = std::max(peak, std::abs(value));
  if (!std::isnormal(peak)) throw InputError(autocorrelation.string() + ": is 0 throughout");
  TextFile file(direction, max_list_bytes);
  toml::array force;
  for (const char* part : {"the east component", "the north component", "the vertical component"}) {
    file.require_line(1, part);
    force.push_back(file.number(0) / peak);
  }
  return force;
}

}  // namespace

bool is_of_noise(const ParFile& given) {
  const double part = given.number("NOISE_TOMOGRAPHY", "0");
  if (part != 0 && part != 1 && part != 2 && part != 3)
    given.refuse("NOISE_TOMOGRAPHY", "must be 0, 1, 2 or 3");
  return part != 0;
}

toml::table translate_noise(const Path& folder, const toml::table& time) {
  require_uniform_noise(folder / "NOISE_TOMOGRAPHY/use_external_noise_distribution");
  const char* autocorrelation = "NOISE_TOMOGRAPHY/S_squared";
  const double dt = time["dt"].value_or(0.0);
  const double steps = time["steps"].value_or(0.0);
  const TimeAxis lags{-dt * (steps - 1) / 2, dt, std::llround(steps)};
  return toml::table{{"reference", main_station(folder)},
                     {"component", main_force(folder / "NOISE_TOMOGRAPHY/nu_main",
                                              folder / autocorrelation, lags)},
                     {"autocorrelation", toml::table{{"type", "file"}, {"path", autocorrelation}}}};
}

}  // namespace starsem::io
