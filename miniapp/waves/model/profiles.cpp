#include "miniapp/waves/model/profiles.hpp"

#include <algorithm>

#include "miniapp/waves/model/globe.hpp"

namespace starsem::waves {
namespace {

/// A point on an interface belongs to the layer below, unless that interface is moved down by this.
constexpr double nudge = 1e-3;

struct CrustalLayer {
  double bottom, density, vp, vs;
};

/// Kanamori and Hadley (1975); Dreger and Helmberger (1990).
constexpr std::array<CrustalLayer, 4> socal{{{5500 + nudge, 2400, 5500, 3180},
                                             {16000 + nudge, 2670, 6300, 3640},
                                             {32000, 2800, 6700, 3870},
                                             {HUGE_VAL, 3000, 7800, 4500}}};

constexpr std::array<CrustalLayer, 6> cascadia{{{1000, 2800, 5000, 2890},
                                                {6000, 2800, 6000, 3460},
                                                {30000, 3200, 6700, 3870},
                                                {45000, 3200, 7100, 4100},
                                                {65000, 3200, 7750, 4470},
                                                {HUGE_VAL, 3200, 8100, 4670}}};

Medium in_prem(double depth) {
  static const RadialModel model = prem(/*is_transverse=*/false, /*has_crust=*/true);
  const double core = model[1].top;
  const double radius = std::clamp(model.back().top - depth, core + nudge, model.back().top);
  return std::ranges::lower_bound(model, radius, {}, &Stratum::top)->medium(radius, {0, 0, 1});
}

}  // namespace

Medium medium_of(Profile profile, double depth) {
  depth += nudge / 2;
  if (profile == Profile::prem) return in_prem(depth);
  const auto layers = profile == Profile::socal ? std::span<const CrustalLayer>(socal) : cascadia;
  const auto [bottom, density, vp, vs] =
      *std::ranges::lower_bound(layers, depth, {}, &CrustalLayer::bottom);
  Medium medium = Medium::from_speeds(density, vp, vs);
  medium.loss = in_prem(0).loss;
  return medium;
}

double largest_loss(Profile profile) {
  constexpr double asthenosphere = 150e3;
  return medium_of(profile, asthenosphere).loss.mu;
}

/// Qs goes in tens, up to 150. SPECFEM3D finds Q_κ with (κ + 2μ/3)/(ρ vp) in the place of vp, and
/// leaves none where it would be negative.
Loss olsen_loss(const Medium& solid, double ratio) {
  const double of_s =
      1 / std::clamp(10 * std::round(ratio * solid.vs() / 10), least_olsen_q, 150.0);
  const double speed = (solid.kappa + 2 * solid.mu / 3) / (solid.density * solid.vp());
  const double shear = 4.0 / 3 * std::pow(solid.vs() / speed, 2);
  return {1.5 * shear < 1 ? of_s * (1 / 1.5 - shear) / (1 - shear) : 0, of_s};
}

}  // namespace starsem::waves
