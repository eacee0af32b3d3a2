// A globe: its mesh, and the table that stands for its materials and boundaries.
#include "miniapp/waves/model/globe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "miniapp/io/tables/depth_table.hpp"
#include "miniapp/waves/boundaries/standard.hpp"
#include "miniapp/waves/input/sections.hpp"

namespace starsem::io {
namespace {

/// Linear between the rows.
waves::Stratum stratum_of(const std::vector<DepthRow>& rows, double radius) {
  return {radius - rows[0].depth, [rows, radius](double r, const mesh::Point& /*up*/) {
            const DepthRow* below =
                std::ranges::upper_bound(&rows[1], &rows.back(), radius - r, {}, &DepthRow::depth);
            const DepthRow& above = below[-1];
            const double t = (radius - r - above.depth) / (below->depth - above.depth);
            const auto at = [&](double DepthRow::* column) {
              return std::lerp(above.*column, below->*column, std::clamp(t, 0.0, 1.0));
            };
            auto medium = waves::Medium::from_speeds(at(&DepthRow::density), at(&DepthRow::vp),
                                                     at(&DepthRow::vs));
            medium.set_wave_losses(at(&DepthRow::loss_p), at(&DepthRow::loss_s));
            return medium;
          }};
}

waves::RadialModel read_radial_model(const Section& globe, const Reading& input) {
  const Entry model = globe.get("model", "prem");
  if (!Path(model.text()).has_extension()) {
    if (const auto radius = globe.find("radius"))
      radius->refuse("is for a file only; leave it out");
    const int choice = model.choice({"prem", "prem_transverse"});
    return waves::prem(choice == 1, globe.get("crust", true).is_true());
  }
  if (const auto crust = globe.find("crust")) crust->refuse("is for PREM only; leave it out");
  const auto layers =
      read_depth_table(input.path_at(globe, "model"), globe.get("attenuation", false).is_true());
  const double radius = layers.back().back().depth;
  if (const double given = globe.get("radius", 6371e3).positive();
      std::abs(radius / given - 1) > 1e-3) {
    model.refuse(fmt::format(
        "ends {:g} km down, but the centre is at {:g} km; complete it, or for another planet give "
        "globe.radius, in m",
        radius / 1e3, given / 1e3));
  }
  waves::RadialModel strata;
  for (const auto& rows : layers) strata.insert(strata.begin(), stratum_of(rows, radius));
  return strata;
}

/// The potential is continuous, and 0 on a free surface. Under gravity that is right only where a
/// fluid's density does not jump.
void require_smooth_fluids(const waves::RadialModel& model, const Entry& gravity) {
  for (std::size_t s = 0; s < model.size(); ++s) {
    const auto medium = [&](std::size_t of) { return model[of].medium(model[s].top, {0, 0, 1}); };
    if (medium(s).mu > 0 || (s + 1 < model.size() && medium(s + 1).mu > 0)) continue;
    if (s + 1 == model.size()) {
      gravity.refuse(
          "the model has a fluid at its surface, whose waves of gravity are not computed; use a "
          "solid there, with ocean = true");
    }
    if (std::abs(medium(s + 1).density / medium(s).density - 1) > 1e-3) {
      gravity.refuse(fmt::format(
          "the model's density jumps within a fluid, {:g} km down; smooth it, or switch this off",
          (model.back().top - model[s].top) / 1e3));
    }
  }
}

}  // namespace

void read_globe(const Section& root, const Section& mesh, Reading& input) {
  for (const char* table : {"material", "boundary", "ocean"}) {
    if (const auto entry = root.find(table))
      entry->refuse("a globe takes its model and its ocean from [globe]; leave this out");
  }
  const Section globe(root.get("globe", toml::table{}),
                      {"model", "crust", "radius", "gravity", "rotation", "rotation_rate", "ocean",
                       "ocean_depth", "attenuation"});
  for (const auto& [name, setting] : {std::pair{"rotation", globe.find("rotation_rate")},
                                      {"ocean", globe.find("ocean_depth")},
                                      {"attenuation", root.find("attenuation")}}) {
    if (setting && !globe.find(name))
      setting->refuse(fmt::format("has no effect without globe.{} = true; add that", name));
  }
  const auto is_on = [&](std::string_view key) { return globe.get(key, false).is_true(); };
  waves::RadialModel model = read_radial_model(globe, input);
  if (!is_on("attenuation")) model = waves::without_loss(model);
  if (is_on("gravity")) require_smooth_fluids(model, globe["gravity"]);

  const mesh::GlobalId side = mesh["elements"].integer(1, max_globe_side);
  waves::Problem& problem = input.problem;
  const waves::Strata strata = waves::make_globe(problem, model, side, is_on("gravity"));
  if (is_on("rotation")) {
    const Entry rate = globe.get("rotation_rate", waves::earth_rotation);
    if (std::abs(rate.number()) > 1) rate.refuse("is in rad/s, and may be up to 1");
    problem.rotation = rate.number();
  }
  if (is_on("ocean")) {
    const double mass = water_density * globe.get("ocean_depth", 3000.0).positive();
    if (strata.back().rheology->matter == waves::Matter::fluid)
      globe["ocean"].refuse("the model has a fluid at its surface already; switch this off");
    problem.boundaries = {waves::ocean({0}, [mass](const mesh::Point& /*x*/) { return mass; })};
  }

  input.radius = model.back().top;
  input.boundary_names = {"surface"};
  input.resolved_frequency = problem.degree / (4 * waves::crossing_time(strata, side));
  for (const waves::StratumSurvey& stratum : strata) {
    input.fastest_speed = std::max(input.fastest_speed, stratum.fastest);
    for (const double loss : {stratum.largest_loss.kappa, stratum.largest_loss.mu}) {
      if (loss > 0) input.losses.emplace(loss, globe["model"].place());
    }
  }
  if (is_on("attenuation") && input.losses.empty())
    globe["attenuation"].refuse("the model has no Q; add columns of Qp and Qs, or switch this off");
}

}  // namespace starsem::io
