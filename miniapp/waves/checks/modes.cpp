// Standing waves whose frequency is known.
#include <numbers>

#include "miniapp/waves/checks/fixtures.hpp"

namespace starsem::verification {
namespace {

using Complex = std::complex<double>;
using std::numbers::pi;

/// Finds the ω of a wave's e^{iωt}. By Prony's method: it obeys u(t + h) = a u(t) + b u(t − h),
/// where e^{iωh} solves z² = az + b.
Complex frequency_in(std::span<const Point> u, double rough_omega, double dt) {
  const std::size_t h = std::lround(1.5 / (rough_omega * dt));
  const auto sum = [&](std::size_t left, std::size_t right) {
    double total = 0;
    for (std::size_t n = 0; n + 2 * h < u.size(); ++n)
      total += dot(u[n + left * h], u[n + right * h]);
    return total;
  };
  const double determinant = sum(1, 1) * sum(0, 0) - sum(0, 1) * sum(0, 1);
  const double a = (sum(2, 1) * sum(0, 0) - sum(2, 0) * sum(0, 1)) / determinant;
  const double b = (sum(2, 0) * sum(1, 1) - sum(2, 1) * sum(0, 1)) / determinant;
  return std::log(Complex(a / 2, std::sqrt(-b - a * a / 4))) /
         Complex(0, static_cast<double>(h) * dt);
}

TimeAxis axis_for(double periods, double omega, double dt) {
  return {0, dt, std::llround(periods * 2 * pi / omega / dt)};
}

Signal motion_from(const runtime::Engine& engine, Problem problem, const waves::Initial& mode,
                   const TimeAxis& axis) {
  problem.receivers = {{"XX.S1", {310, 420, 530}}};
  const Scene<float> body(engine, problem);
  return signal_at(body, waves::run_forward(body.over(axis), mode), axis, 0);
}

/// Starts a mode, and takes the second half of the run.
Complex frequency_of(const runtime::Engine& engine, const Problem& problem,
                     const waves::Initial& mode, double rough_omega, double dt, double periods) {
  const Signal u = motion_from(engine, problem, mode, axis_for(periods, rough_omega, dt));
  return frequency_in(std::span(u).subspan(u.size() / 2), rough_omega, dt);
}

double frequency_error(const runtime::Engine& engine, const Problem& problem,
                       const waves::Initial& mode, double omega, double dt) {
  return std::abs(frequency_of(engine, problem, mode, omega, dt, 4) / omega - 1.0);
}

waves::Initial standing(const Point& polarisation, const Point& wavenumber) {
  return {[=](const Point& x) { return std::cos(dot(wavenumber, x)) * polarisation; }};
}

Problem uniform(Problem problem, const waves::Medium& medium) {
  problem.model = [medium](const mesh::Element&, const Point&) { return medium; };
  return problem;
}

Point unit(const Point& v) { return (1 / mesh::length(v)) * v; }

/// c_ijkl k_j k_l v_k.
Point christoffel(const waves::Stiffness& stiffness, const Point& k, const Point& v) {
  std::array<std::array<double, 6>, 6> c{};
  waves::for_each_entry([&](int entry, int i, int j) { c[i][j] = c[j][i] = stiffness[entry]; });
  const auto voigt = [](int i, int j) { return i == j ? i : 6 - i - j; };
  Point result{};
  for (int n = 0; n < 81; ++n) {
    const std::array index{n % 3, n / 3 % 3, n / 9 % 3, n / 27};
    result[index[0]] += c[voigt(index[0], index[1])][voigt(index[2], index[3])] * k[index[1]] *
                        k[index[3]] * v[index[2]];
  }
  return result;
}

/// With k = s a + c p, for the axis p and a across it, SH has ρω² = N s² + L c². qP and qSV have
/// the eigenvalues of the matrix (A s² + L c², (F + L) s c; (F + L) s c, L s² + C c²).
Findings anisotropy(const runtime::Engine& engine) {
  const Problem box = rock_box({4, 3, 5}, {true, true, true});
  const Point k{2 * pi / 4000, 2 * pi / 3000, -2 * pi / 5000};
  const auto error = [&](const waves::Medium& medium, const Point& polarisation,
                         double eigenvalue) {
    return frequency_error(engine, uniform(box, medium), standing(polarisation, k),
                           std::sqrt(eigenvalue / medium.density), 0.004);
  };
  const Point p = shale.axis();
  const Point a = unit(k - dot(k, p) * p);
  const double s = dot(k, a);
  const double c = dot(k, p);
  const waves::Love& m = shale_moduli;
  const double across = m.a * s * s + m.l * c * c;
  const double mixed = (m.f + m.l) * s * c;
  const double along = m.l * s * s + m.c * c * c;
  const auto in_plane = [&](double sign) {
    const double eigenvalue = (across + along) / 2 + sign * std::hypot((across - along) / 2, mixed);
    return error(shale, unit(mixed * a + (eigenvalue - across) * p), eigenvalue);
  };

  waves::Stiffness triclinic = rock.stiffness();
  for (int entry = 0; entry < stiffness_entries; ++entry)
    triclinic[entry] += 4e9 * std::sin(1 + 2.3 * entry);
  Point fastest = unit(k);
  for (int i = 0; i < 100; ++i) fastest = unit(christoffel(triclinic, k, fastest));
  return {{"a tilted medium's qP frequency with Love's", in_plane(1), 1e-3},
          {"a tilted medium's qSV frequency with Love's", in_plane(-1), 1e-3},
          {"a tilted medium's SH frequency with Love's",
           error(shale, cross(p, a), m.n * s * s + m.l * c * c), 1e-3},
          {"21 coefficients' frequency with Christoffel's",
           error(waves::Medium::from_stiffness(rock.density, triclinic), fastest,
                 dot(fastest, christoffel(triclinic, k, fastest))),
           1e-3}};
}

/// A standing wave has ρω² = k² M(ω), for the complex modulus M of its kind.
Findings attenuation(const runtime::Engine& engine) {
  waves::Medium medium = rock;
  medium.loss = {1.0 / 30, 1.0 / 20};
  Problem problem = uniform(rock_box({1, 1, 4}, {true, true, true}), medium);
  const waves::Attenuation& solids = problem.attenuation = {{0.3, 6}, medium.loss.mu};
  const Moduli<double> unrelaxed = solids.unrelaxed(medium);
  const double k = 2 * pi / 4000;
  Findings findings;
  for (const bool is_shear : {true, false}) {
    Complex omega = k * rock.vs();
    for (int i = 0; i < 50; ++i) {
      const Complex mu = unrelaxed.mu * solids.response(medium.loss.mu, omega);
      const Complex kappa = unrelaxed.kappa * solids.response(medium.loss.kappa, omega);
      omega = k * std::sqrt((is_shear ? mu : kappa + 4.0 / 3 * mu) / rock.density);
    }
    const Complex got = frequency_of(
        engine, problem, standing(is_shear ? Point{0.6, 0.8, 0} : Point{0, 0, 1}, {0, 0, k}),
        omega.real(), 0.008, 16);
    const std::string wave = is_shear ? "an S wave's " : "a P wave's ";
    findings.push_back(
        {wave + "frequency with theory", std::abs(got.real() / omega.real() - 1), 2e-3});
    findings.push_back(
        {wave + "rate of decay with theory", std::abs(got.imag() / omega.imag() - 1), 2e-3});
  }
  return findings;
}

/// A column of height L, free below. Under a tenth of its mass of water, it has tan x = −x/10 for
/// x = ωL/v_p. Under a rigid face it has x = 3π/2, and so has water that is rigid below and free on
/// top.
Findings surfaces(const runtime::Engine& engine) {
  constexpr double height = 6000;
  const Problem column = rock_box({1, 1, 6}, {true, true, false});
  const auto error = [&](const Problem& problem, const Point& polarisation, double x,
                         double speed) {
    return frequency_error(engine, problem, standing(polarisation, {0, 0, x / height}),
                           x * speed / height, 0.008);
  };
  Problem loaded = column;
  loaded.boundaries = {waves::ocean({5}, [](const Point&) { return rock.density * height / 10; })};
  Problem held = column;
  held.boundaries = {waves::rigid({5})};
  Problem tank = uniform(column, water);
  tank.boundaries = {waves::rigid({4})};
  const double x = 1.5 * pi;
  const waves::Initial sloshing{
      .potential = [=](const Point& at) { return std::cos(x * at.z / height); }};
  return {
      {"a P mode under an ocean with theory", error(loaded, {0, 0, 1}, 2.8628, rock.vp()), 1e-3},
      {"an S mode under an ocean with that under none", error(loaded, {1, 0, 0}, pi, rock.vs()),
       1e-3},
      {"a P mode under a rigid face with theory", error(held, {0, 0, 1}, x, rock.vp()), 1e-3},
      {"a mode of water in a tank with theory",
       frequency_error(engine, tank, sloshing, x * water.vp() / height, 0.03), 1e-3}};
}

/// In a solid, u_x + iu_y ∝ e^{i(kz + ωt)} has ω = −Ω ± √(v²k² + Ω²). So e^{iΩt}(u_x + iu_y) is a
/// standing wave of that root, and in the wrong sense of rotation is none. Sound across the axis
/// has ω² = v²k² + 4Ω², beside a steady flow.
Findings rotation(const runtime::Engine& engine) {
  const double k = 2 * pi / 4000;
  Problem solid = rock_box({1, 1, 4}, {true, true, true});
  solid.rotation = k * rock.vs() / 10;
  const double root = std::hypot(k * rock.vs(), solid.rotation);
  const TimeAxis axis = axis_for(4, root, 0.008);
  Signal u = motion_from(engine, solid, standing({0.6, 0.8, 0}, {0, 0, k}), axis);
  for (std::int64_t n = 0; n < axis.steps; ++n) {
    const Complex turned = std::polar(1.0, solid.rotation * axis.at(n)) * Complex(u[n].x, u[n].y);
    u[n] = {turned.real(), turned.imag(), 0};
  }

  Problem fluid = uniform(rock_box({4, 1, 1}, {true, true, true}), water);
  fluid.rotation = k * water.vp() / 10;
  const double omega = std::hypot(k * water.vp(), 2 * fluid.rotation);
  const TimeAxis slow = axis_for(4, omega, 0.02);
  Signal change;  // χ̇ at one node of the first block
  const auto take = [&](const waves::Frame& frame) {
    change.push_back({frame.blocks.empty() ? 0 : frame.blocks[0].fluid[1][0], 0, 0});
  };
  waves::run_forward(Scene<float>(engine, fluid).over(slow),
                     {.potential = [=](const Point& x) { return std::cos(k * x.x); }}, {1, take});
  const double in_fluid =
      engine.world().is_root() ? std::abs(frequency_in(change, omega, slow.dt) / omega - 1.0) : 0;
  return {{"a solid's two circular waves with theory",
           std::abs(frequency_in(u, root, axis.dt) / root - 1.0), 1e-3},
          {"a fluid's wave across the axis with theory", engine.world().sum(in_fluid), 1e-3}};
}

const CheckList mode_checks(2, {{"anisotropy", anisotropy},
                                {"attenuation", attenuation},
                                {"surfaces", surfaces}});
const CheckList rotation_checks(6, {{"rotation", rotation}});

}  // namespace
}  // namespace starsem::verification
