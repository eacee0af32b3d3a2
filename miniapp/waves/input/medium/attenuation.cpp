// The band in which Q is constant, and the solids that make it so.
#include <fmt/format.h>

#include <algorithm>

#include "miniapp/waves/input/sections.hpp"

namespace starsem::io {
namespace {

using Band = std::array<double, 2>;

/// The ratio of the ends of a band over which so many solids hold Q to about 2%.
double width_for(int solids) { return std::pow(10, std::max(0.25, 0.875 * (solids - 1))); }

/// The fewest, from the usual three, that do so for a band.
int solids_for(double width) {
  int solids = 3;
  while (solids < max_solids && width_for(solids) < width) ++solids;
  return solids;
}

/// The frequencies at which the sources have energy, and the mesh carries it.
Band band_of_sources(const Reading& input) {
  constexpr double below_tenth = 0.6;
  Band band{HUGE_VAL, 0};
  for (const waves::Spectrum& spectrum : input.spectra) {
    if (spectrum.high == 0) continue;
    band = {std::min(band[0], below_tenth * spectrum.tenth), std::max(band[1], spectrum.high)};
  }
  const double top =
      band[1] > 0 ? std::min(band[1], input.resolved_frequency) : input.resolved_frequency;
  return {std::min(band[0], top), top};
}

/// As wide as the solids can fit. If that is less than is wanted, it lies in the middle.
Band fitted_band(const Band& wanted, int solids) {
  const double width = width_for(solids);
  const double top = std::min(wanted[1], std::sqrt(wanted[0] * wanted[1] * width));
  return {top / width, top};
}

double read_reference(const Entry& entry) {
  if (!entry.is_text()) return entry.positive();
  entry.choice({"infinite"});
  return HUGE_VAL;
}

/// SPECFEM3D counts five spaces between points to a wavelength, and adds a margin of 1%.
Band wanted_band(const Entry& name, const Reading& input) {
  const int choice = name.choice({"sources", "mesh", "specfem"});
  if (choice == 0) return band_of_sources(input);
  const double top = input.resolved_frequency / (choice == 1 ? 1 : 1.25 * 0.99);
  return {top, top};
}

waves::AttenuationSettings read_settings(const Section& section, const Reading& input) {
  const auto read_solids = [&](double width) {
    return static_cast<int>(section.get("solids", solids_for(width)).integer(1, max_solids));
  };
  const double reference = read_reference(section.get("reference_frequency", 1.0));
  if (const Entry band = section.get("band", "sources"); !band.is_text()) {
    const Band given{band.list(2)[0].positive(), band.list(2)[1].positive()};
    if (given[0] >= given[1]) band.refuse("put the lower frequency first");
    constexpr double stretch = 2;  // at which the fit is within about 5%
    return {given[0], given[1], reference, read_solids(given[1] / given[0] / stretch)};
  }
  const Band wanted = wanted_band(section["band"], input);
  const int solids = read_solids(wanted[1] / wanted[0]);
  const auto [low, high] = fitted_band(wanted, solids);
  section.table().insert_or_assign("band", toml::array{low, high});
  return {low, high, reference, solids};
}

}  // namespace

void read_attenuation(const Section& root, Reading& input) {
  if (input.losses.empty() && (input.radius > 0 || !root.find("attenuation"))) return;
  const Section section(root.get("attenuation", toml::table{}),
                        {"band", "reference_frequency", "solids"});
  const waves::AttenuationSettings settings = read_settings(section, input);
  if (input.losses.empty()) {
    input.warnings.push_back(section.place() +
                             ": no material has q_mu or q_kappa, so nothing attenuates.");
    return;
  }
  input.problem.attenuation = waves::Attenuation(settings, input.losses.rbegin()->first);
  for (const auto& [q, place] : input.losses) {
    if (input.problem.attenuation.is_dissipative(q)) continue;
    section.refuse(fmt::format(
        "{} solids cannot give Q = {:.4g} of {} from {:.4g} to {:.4g} Hz; use fewer solids or a "
        "wider band, or for a low Q a narrower one near the reference frequency",
        settings.solids, 1 / q, place, settings.lowest_frequency, settings.highest_frequency));
  }
}

}  // namespace starsem::io
