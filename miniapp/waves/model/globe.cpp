#include "miniapp/waves/model/globe.hpp"

#include <algorithm>
#include <numbers>

#include "mesh/generators/globe.hpp"

namespace starsem::waves {
namespace {

constexpr int samples_per_stratum = 1000;

Medium medium_of(const Stratum& stratum, double radius) {
  return stratum.medium(radius, {0, 0, 1});
}

/// g/r = (4πG/3) times the mean density within r, which is tabulated and taken as linear between.
std::function<double(double)> gravity_of(const RadialModel& model) {
  std::vector<double> radii{0};
  std::vector<double> mean_densities{medium_of(model[0], 0).density};
  double mass = 0;  // over 4π/3
  for (const Stratum& stratum : model) {
    const double bottom = radii.back();
    const auto slope = [&](double r) { return 3 * r * r * medium_of(stratum, r).density; };
    for (int i = 1; i <= samples_per_stratum; ++i) {
      const double low = radii.back();
      const double high = std::lerp(bottom, stratum.top, 1.0 * i / samples_per_stratum);
      mass += (high - low) / 6 * (slope(low) + 4 * slope((low + high) / 2) + slope(high));
      radii.push_back(high);
      mean_densities.push_back(mass / std::pow(high, 3));
    }
  }
  return [radii, mean_densities](double r) {
    const std::size_t i = std::upper_bound(radii.begin() + 1, radii.end() - 1, r) - radii.begin();
    return four_pi_g / 3 *
           std::lerp(mean_densities[i - 1], mean_densities[i],
                     (r - radii[i - 1]) / (radii[i] - radii[i - 1]));
  };
}

/// A stratum has as many layers as keep to the crossing time.
std::vector<mesh::Shell> shells_of(const Strata& strata, mesh::GlobalId side) {
  constexpr int cost_of_curvature = 7;
  const double time = crossing_time(strata, side);
  std::vector<mesh::Shell> shells;
  for (const StratumSurvey& stratum : strata) {
    const double bottom = shells.empty() ? mesh::cube_share * stratum.top : stratum.bottom;
    shells.push_back(
        {stratum.top,
         static_cast<int>(std::ceil((stratum.top - bottom) / (time * stratum.slowest))),
         stratum.rheology->cost + cost_of_curvature});
  }
  return shells;
}

}  // namespace

RadialModel without_loss(RadialModel model) {
  for (Stratum& stratum : model) {
    stratum.medium = [lossy = stratum.medium](double radius, const Point& up) {
      Medium medium = lossy(radius, up);
      medium.loss = {};
      return medium;
    };
  }
  return model;
}

Strata survey(const RadialModel& model) {
  Strata all;
  for (const Stratum& stratum : model) {
    StratumSurvey own{all.empty() ? 0 : all.back().top,
                      stratum.top,
                      &rheology_of(medium_of(stratum, stratum.top)),
                      HUGE_VAL,
                      0,
                      {}};
    for (int i = 0; i <= samples_per_stratum; ++i) {
      const Medium medium =
          medium_of(stratum, std::lerp(own.bottom, own.top, 1.0 * i / samples_per_stratum));
      own.slowest = std::min(own.slowest, medium.slow_speed());
      own.fastest = std::max(own.fastest, medium.vp());
      own.largest_loss = {std::max(own.largest_loss.kappa, medium.loss.kappa),
                          std::max(own.largest_loss.mu, medium.loss.mu)};
    }
    all.push_back(own);
  }
  return all;
}

double crossing_time(const Strata& strata, mesh::GlobalId side) {
  double per_radian = 0;
  for (const StratumSurvey& stratum : strata)
    per_radian = std::max(per_radian, stratum.top / stratum.slowest);
  return per_radian * std::numbers::pi / 2 / static_cast<double>(side);
}

mesh::GlobalId globe_elements(const Strata& strata, mesh::GlobalId side) {
  return mesh::GlobeMesh(side, shells_of(strata, side)).element_count();
}

Strata make_globe(Problem& problem, const RadialModel& model, mesh::GlobalId side,
                  bool has_gravity) {
  Strata strata = survey(model);
  const std::vector<mesh::Shell> shells = shells_of(strata, side);
  const auto globe = std::make_shared<const mesh::GlobeMesh>(side, shells);
  problem.mesh = globe;
  problem.model = [globe, model](const mesh::Element& element, const Point& x) {
    const double radius = mesh::length(x);
    const Point up = radius > 0 ? (1 / radius) * x : Point{0, 0, 1};
    Medium medium = model[globe->shell_of(element.id)].medium(radius, up);
    medium.vertical = up;
    return medium;
  };
  problem.shares.clear();
  problem.curved_share = 1;
  problem.levels = {0};
  for (std::size_t s = 0; s < strata.size(); ++s) {
    for (int i = 1; i <= shells[s].layers; ++i)
      problem.levels.push_back(
          std::lerp(strata[s].bottom, strata[s].top, 1.0 * i / shells[s].layers));
    const mesh::GlobalId sheets = mesh::GlobalId{6} * shells[s].layers + (s == 0 ? side : 0);
    problem.shares[strata[s].rheology->kind()] +=
        static_cast<double>(sheets * side * side) / static_cast<double>(globe->element_count());
  }
  if (has_gravity) problem.gravity = gravity_of(model);
  return strata;
}

}  // namespace starsem::waves
