#include "miniapp/case/specfem/tables.hpp"

namespace starsem::io {

toml::table translate_output(const ParFile& given) {
  toml::array fields;
  bool names_any = false;
  for (const std::string field :
       {"DISPLACEMENT", "VELOCITY", "ACCELERATION", "PRESSURE", "STRAIN"}) {
    names_any = names_any || given.has("SAVE_SEISMOGRAMS_" + field);
    if (given.is_on("SAVE_SEISMOGRAMS_" + field)) fields.push_back(lower_case(field));
  }
  // The releases that did not have those keys wrote these.
  if (!names_any) fields = toml::array{"displacement", "velocity", "acceleration"};
  const char* format = given.is_on("SU_FORMAT")     ? "su"
                       : given.is_on("ASDF_FORMAT") ? "asdf"
                                                    : "ascii";
  return toml::table{{"fields", fields},
                     {"formats", toml::array{format}},
                     {"decimation", given.number("NTSTEP_BETWEEN_OUTPUT_SAMPLE", "1")}};
}

toml::table translate_movies(const ParFile& given, std::vector<std::string>& warnings) {
  toml::table snapshots{
      {"fields", toml::array{given.is_on("SAVE_DISPLACEMENT") ? "displacement" : "velocity"}}};
  if (given.is_on("MOVIE_VOLUME"))
    snapshots.insert("volume_every", given.number("NTSTEP_BETWEEN_FRAMES"));
  if (!given.is_on("MOVIE_SURFACE")) return snapshots;
  snapshots.insert("surface_every", given.number("NTSTEP_BETWEEN_FRAMES"));
  if (given.number("MOVIE_TYPE", "1") == 2) {
    warnings.push_back(given.place("MOVIE_TYPE") +
                       ": StarSEM writes only the free faces; MOVIE_VOLUME has the others.");
  }
  return snapshots;
}

}  // namespace starsem::io
