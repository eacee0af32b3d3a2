#include "miniapp/case/specfem/tables.hpp"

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

}  // namespace

toml::table translate_source(const ParFile& given, const char* vertical) {
  const bool is_force = given.is_on("USE_FORCE_POINT_SOURCE");
  if (is_force && given.has("FACTOR_FORCE_SOURCE")) {
    given.refuse(
        "FACTOR_FORCE_SOURCE",
        "give the force in DATA/FORCESOLUTION, as later releases do, and remove this line");
  }
  const char* function = given.is_on("USE_EXTERNAL_SOURCE_FILE")   ? "external"
                         : given.is_on("USE_RICKER_TIME_FUNCTION") ? "ricker"
                                                                   : "listed";
  toml::table source{{"file", is_force ? "DATA/FORCESOLUTION" : "DATA/CMTSOLUTION"},
                     {"vertical", vertical},
                     {"function", function}};
  if (!is_force && convention_of(given) != "use") source.insert("convention", convention_of(given));
  if (given.is_on("USE_TRICK_FOR_BETTER_PRESSURE")) source.insert("pressure_trick", true);
  return source;
}

}  // namespace starsem::io
