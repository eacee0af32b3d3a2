// The Preliminary Reference Earth Model: Dziewonski and Anderson, Physics of the Earth and
// Planetary Interiors 25 (1981), table 1.
#include "miniapp/waves/model/globe.hpp"

namespace starsem::waves {
namespace {

/// The coefficients of 1, x, x² and x³, with x = r/6371 km, in g/cm³ or km/s.
using Cubic = std::array<double, 4>;

struct PremLayer {
  double top;  ///< km
  Cubic density, vp, vs;
  double q_mu, q_kappa = 57823;
};

constexpr Cubic lower_mantle{7.9565, -6.4761, 5.5283, -3.0807};
// clang-format off
constexpr std::array<PremLayer, 12> prem_layers{{
    {1221.5, {13.0885, 0, -8.8381}, {11.2622, 0, -6.3640}, {3.6678, 0, -4.4475}, 84.6, 1327.7},
    {3480, {12.5815, -1.2638, -3.6426, -5.5281}, {11.0487, -4.0362, 4.8023, -13.5732}, {}, 0},
    {3630, lower_mantle, {15.3891, -5.3181, 5.5242, -2.5514}, {6.9254, 1.4672, -2.0834, 0.9783}, 312},
    {5600, lower_mantle, {24.9520, -40.4673, 51.4832, -26.6419}, {11.1671, -13.7818, 17.4575, -9.2777}, 312},
    {5701, lower_mantle, {29.2766, -23.6027, 5.5242, -2.5514}, {22.3459, -17.2473, -2.0834, 0.9783}, 312},
    {5771, {5.3197, -1.4836}, {19.0957, -9.8672}, {9.9839, -4.9324}, 143},
    {5971, {11.2494, -8.0298}, {39.7027, -32.6166}, {22.3512, -18.5856}, 143},
    {6151, {7.1089, -3.8045}, {20.3926, -12.2569}, {8.9496, -4.4597}, 143},
    {6291, {2.6910, 0.6924}, {4.1875, 3.9382}, {2.1519, 2.3481}, 80},
    {6346.6, {2.6910, 0.6924}, {4.1875, 3.9382}, {2.1519, 2.3481}, 600},
    {6356, {2.9}, {6.8}, {3.9}, 600},
    {6371, {2.6}, {5.8}, {3.2}, 600}}};
// clang-format on

/// In SI units.
double evaluate(const Cubic& c, double radius) {
  const double x = radius / 6371e3;
  return 1e3 * (c[0] + x * (c[1] + x * (c[2] + x * c[3])));
}

Medium transverse_mantle(double density, double radius, const Point& up) {
  const auto modulus = [&](const Cubic& speed) {
    return density * std::pow(evaluate(speed, radius), 2);
  };
  Love love{modulus({3.5908, 4.6172}), modulus({0.8317, 7.2180}), 0, modulus({5.8582, -1.4678}),
            modulus({-1.0839, 5.7176})};
  love.f = evaluate({3.3687, -2.4778}, radius) / 1e3 * (love.a - 2 * love.l);
  return Medium::from_stiffness(density, transverse_stiffness(love, up), up);
}

}  // namespace

RadialModel prem(bool is_transverse, bool has_crust) {
  RadialModel model;
  for (const PremLayer& layer : std::span(prem_layers).first(has_crust ? 12 : 10)) {
    const bool has_axis = is_transverse && layer.top > 6151 && layer.top < 6350;
    model.push_back({1e3 * layer.top, [&layer, has_axis](double radius, const Point& up) {
                       const double density = evaluate(layer.density, radius);
                       Medium medium =
                           has_axis ? transverse_mantle(density, radius, up)
                                    : Medium::from_speeds(density, evaluate(layer.vp, radius),
                                                          evaluate(layer.vs, radius));
                       if (layer.q_mu > 0) medium.loss = {1 / layer.q_kappa, 1 / layer.q_mu};
                       return medium;
                     }});
  }
  model.back().top = 1e3 * prem_layers.back().top;
  return model;
}

}  // namespace starsem::waves
