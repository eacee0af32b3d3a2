// The kernels against central differences of the misfit, in FP64.
#include <numbers>

#include "mesh/generators/globe.hpp"
#include "miniapp/waves/adjoint/noise.hpp"
#include "miniapp/waves/checks/fixtures.hpp"
#include "miniapp/waves/misfit/observation.hpp"
#include "miniapp/waves/model/globe.hpp"

namespace starsem::verification {
namespace {

namespace kernel = waves::kernel;
using waves::Matter;
using waves::Medium;

/// In Pa.
double stiffness_change(int entry) { return 1e10 * std::sin(1 + 2.3 * entry); }

/// Multiplies the parameter behind a kernel by 1 + size, and holds the others of its set.
Medium changed(const Medium& m, kernel::Index parameter, double size) {
  const auto by = [&](kernel::Index k) { return k == parameter ? 1 + size : 1; };
  const double density = by(kernel::rho) * by(kernel::rhop) * m.density;
  Medium result{density, by(kernel::kappa) * m.kappa, by(kernel::mu) * m.mu, {}, m.anisotropy};
  if (parameter == kernel::c11 || (parameter == kernel::rhop && m.anisotropy)) {
    waves::Stiffness c = m.stiffness();
    for (int entry = 0; entry < stiffness_entries; ++entry)
      c[entry] = parameter == kernel::c11 ? c[entry] + size * stiffness_change(entry)
                                          : c[entry] * (1 + size);
    result = Medium::from_stiffness(density, c, m.axis());
  } else if (parameter > kernel::c11) {
    const auto [a, c, f, l, n] = m.love();
    const auto squared = [&](kernel::Index speed) { return by(speed) * by(speed); };
    waves::Love love{squared(kernel::vph) * a, squared(kernel::vpv) * c, 0,
                     squared(kernel::vsv) * l, squared(kernel::vsh) * n};
    love.f = by(kernel::eta) * f / (a - 2 * l) * (love.a - 2 * love.l);
    result = Medium::from_stiffness(density, waves::transverse_stiffness(love, m.axis()), m.axis());
  } else if (parameter > kernel::mu) {
    result = Medium::from_speeds(density, by(kernel::alpha) * m.vp(), by(kernel::beta) * m.vs());
    result.anisotropy = m.anisotropy;
  }
  result.loss = m.loss;
  return result;
}

/// It vanishes on the faces of small_problem(), and at the receivers of marine_problem(), whose
/// readings depend on the medium.
double box_bump(const Point& x) {
  const auto arch = [](double s) { return std::sin(std::numbers::pi * s / 3000); };
  return arch(x.x) * arch(x.y) * arch(x.z) * std::pow(1 - x.x / marine_receivers_x, 2);
}

/// The parameter behind a kernel; `c11` stands for all 21 coefficients.
struct Change {
  waves::Matter matter;
  waves::kernel::Index parameter;
  double (*bump)(const Point&) = box_bump;  ///< the smooth, relative change of the model
  /// Problem::gravity after a change of that size, if it has another.
  std::function<std::function<double(double)>(double)> gravity{};
};

Problem perturbed(Problem problem, const Change& change, double size) {
  problem.model = [=, base = problem.model](const mesh::Element& element, const Point& x) {
    const Medium medium = base(element, x);
    return medium.matter() == change.matter
               ? changed(medium, change.parameter, size * change.bump(x))
               : medium;
  };
  if (change.gravity) problem.gravity = change.gravity(size);
  return problem;
}

/// dΨ/d(size), as the kernels have it.
double predicted_slope(const waves::Kernels& kernels, const Change& change) {
  const waves::KernelValues slopes =
      kernels.integrate([&](const mesh::Element& element, const Point& x, double k) {
        return kernels.domain().region.model(element, x).matter() == change.matter
                   ? k * change.bump(x)
                   : 0;
      });
  if (change.parameter != kernel::c11) return slopes[change.parameter];
  double slope = 0;
  for (int entry = 0; entry < stiffness_entries; ++entry)
    slope += slopes[kernel::c11 + entry] * stiffness_change(entry);
  return slope;
}

/// At graded_axis' step, it takes local steps.
struct Stepped : Scene<double> {
  Stepped(const runtime::Engine& engine, const Problem& problem, const TimeAxis& axis)
      : Scene(engine, problem) {
    if (axis.dt == graded_axis.dt) add_levels(*this, axis.dt);
  }
};

/// Gives the seismograms of a body.
using Simulate = std::function<Seismograms(const Scene<double>&)>;

/// Holds each misfit's kernels against the slope from two runs. The largest error over the changes
/// and the misfits.
double slope_error(const runtime::Engine& engine, const Problem& problem, const TimeAxis& axis,
                   const std::vector<waves::Misfit>& misfits,
                   std::span<const waves::Kernels> kernels, const std::vector<Change>& changes,
                   const Simulate& run) {
  constexpr double step = 1e-5;
  double error = 0;
  for (const Change& change : changes) {
    std::vector<double> slopes(misfits.size());
    for (const double size : {-step, step}) {
      const Stepped other(engine, perturbed(problem, change, size), axis);
      const Seismograms seismograms = run(other);
      for (std::size_t m = 0; m < misfits.size(); ++m)
        slopes[m] += total_misfit(other.survey, misfits[m](seismograms, axis)) / (2 * size);
    }
    for (std::size_t m = 0; m < misfits.size(); ++m)
      error = worse(std::abs(predicted_slope(kernels[m], change) / slopes[m] - 1), error);
  }
  return error;
}

/// The same for forward and adjoint runs.
double gradient_error(const runtime::Engine& engine, const Problem& problem, const TimeAxis& axis,
                      const std::vector<waves::Misfit>& misfits,
                      const std::vector<Change>& changes) {
  const Stepped body(engine, problem, axis);
  std::vector<waves::Kernels> kernels;
  kernels.reserve(misfits.size());
  for (const waves::Misfit& misfit : misfits)
    kernels.push_back(waves::run_adjoint(body.over(axis), misfit).kernels);
  return slope_error(
      engine, problem, axis, misfits, kernels, changes,
      [&](const Scene<double>& other) { return waves::run_forward(other.over(axis)); });
}

std::vector<Change> changes_of(Matter matter, std::initializer_list<kernel::Index> parameters,
                               std::vector<Change> changes = {}) {
  for (const kernel::Index parameter : parameters) changes.push_back({matter, parameter});
  return changes;
}

/// Against the seismograms of a model that differs by a tenth.
double waveform_error(const runtime::Engine& engine, const Problem& problem, const TimeAxis& axis,
                      const std::vector<Change>& changes, bool has_pressure) {
  const Stepped other(
      engine, perturbed(problem, {Matter::solid, kernel::beta, changes[0].bump}, -0.1), axis);
  const std::vector<waves::Seismogram> data = waves::run_forward(other.over(axis));
  std::vector misfits{waves::waveform_misfit(traces_of(data, {0, 1, 2}))};
  if (has_pressure)
    misfits.push_back(waves::waveform_misfit(traces_of(data, {waves::pressure_component})));
  return gradient_error(engine, problem, axis, misfits, changes);
}

/// PREM's cores, under a lower mantle and a thick, transversely isotropic upper one. The densities
/// are linear, so that elements of degree 2 hold their changes, and in one matter take a factor.
waves::RadialModel small_earth(Matter matter = Matter::solid, double factor = 1) {
  const waves::RadialModel earth = waves::prem(true, false);
  const auto upper = [lid = earth.back().medium](double, const Point& up) {
    return lid(6300e3, up);
  };
  waves::RadialModel model{earth[0], earth[1], {5600e3, earth[3].medium}, {6371e3, upper}};
  for (waves::Stratum& stratum : model) {
    stratum.medium = [=, own = stratum.medium, top = stratum.top](double radius, const Point& up) {
      waves::Medium medium = own(radius, up);
      medium.density = own(top, up).density + 6e-4 * (top - radius);
      if (medium.matter() == matter) medium.density *= factor;
      return medium;
    };
  }
  return model;
}

/// With an ocean.
Problem small_globe(const waves::RadialModel& model, bool has_gravity, bool rotates) {
  Problem problem{{.origin = "the check", .mesh = {}, .degree = 2, .model = {}}, {}};
  waves::make_globe(problem, model, 2, has_gravity);
  problem.attenuation = {{2e-4, 1e-2}, 1.0 / 80};
  problem.rotation = rotates ? 10 * waves::earth_rotation : 0;
  problem.boundaries = {waves::ocean({0}, [](const Point&) { return 3e7; })};
  problem.sources = {{.position = 4900e3 * mesh::compass(20, 30).zeta,
                      .moment = {1e20, -3e20, 2e20, 1e20, 2e20, -1e20},
                      .wavelet = {.delay = 800, .frequency = 0.0015}}};
  const mesh::Axes far = mesh::compass(-35, 170);
  problem.receivers = {{"XX.FAR", 6371e3 * far.zeta, far}};
  return problem;
}

/// Its mean over any sphere is 1.
double globe_bump(const Point& x) { return 1 + std::sin(dot(x, Point{3e-7, -2e-7, 4e-7})) / 2; }

double globe_error(const runtime::Engine& engine, const Problem& globe,
                   std::vector<Change> changes) {
  for (Change& change : changes) {
    change.bump = globe_bump;
    if (!globe.gravity || (change.parameter != kernel::rho && change.parameter != kernel::rhop))
      continue;
    change.gravity = [matter = change.matter](double size) {
      return small_globe(small_earth(matter, 1 + size), true, false).gravity;
    };
  }
  return waveform_error(engine, globe, {0, 7, 260}, changes, false);
}

/// stormer3's accelerations are filtered, so the kernels that use them are not exact.
Findings gradient(const runtime::Engine& engine) {
  using namespace kernel;
  const std::vector<Change> six = changes_of(Matter::solid, {rho, kappa, mu, rhop, alpha, beta});
  const auto error = [&](Scheme scheme) {
    return waveform_error(engine, small_problem(scheme), small_axis, six, false);
  };
  return {{"six kernels with differences, under newmark", error(Scheme::newmark), 1e-6},
          {"six kernels with differences, under stormer3", error(Scheme::stormer3), 3e-3}};
}

/// Coupling, absorbing faces, attenuation and anisotropy together, for displacement and pressure.
Findings marine_gradient(const runtime::Engine& engine) {
  using namespace kernel;
  const auto error = [&](Scheme scheme, const std::vector<Change>& changes) {
    return waveform_error(engine, marine_problem(scheme), marine_axis, changes, true);
  };
  const std::vector<Change> basic =
      changes_of(Matter::fluid, {rho, kappa}, changes_of(Matter::solid, {rho, kappa, mu}));
  return {
      {"rho, kappa and mu with differences, under newmark", error(Scheme::newmark, basic), 1e-6},
      {"rho, kappa and mu with differences, under stormer3", error(Scheme::stormer3, basic), 3e-3},
      {"anisotropic kernels with differences",
       error(Scheme::newmark, changes_of(Matter::solid, {rhop, c11, vpv, vph, vsv, vsh, eta})),
       1e-6}};
}

/// The same sea within a PML of two elements, in which the model does not change.
Findings pml_gradient(const runtime::Engine& engine) {
  Problem problem = marine_problem();
  problem.degree = 3;
  problem.mesh = std::make_shared<mesh::BoxMesh>(
      mesh::Box{{-2000, -2000, -2000}, {7000, 7000, 5000}, {7, 7, 5}});
  problem.boundaries = {waves::pml_back({0, 1, 2, 3, 4})};
  problem.pml = {.speed = rock.vp(), .frequency = 1.5, .friction = 0.01};
  for (const int side : problem.boundaries[0].faces)
    problem.pml.line(side, 2000, problem.mesh->bounds());
  const auto bump = [](const Point& x) {
    return mesh::Bounds{{}, {3000, 3000, 3000}}.holds(x) ? box_bump(x) : 0;
  };
  const std::vector<Change> changes{{Matter::solid, kernel::rho, bump},
                                    {Matter::solid, kernel::mu, bump},
                                    {Matter::fluid, kernel::kappa, bump}};
  return {{"rho, mu and the water's kappa with differences",
           waveform_error(engine, problem, {0, 0.008, 300}, changes, true), 1e-6}};
}

/// The kernels leave out how the sub-steps change with the model in the fourth order of Δt.
Findings lts_gradient(const runtime::Engine& engine) {
  using namespace kernel;
  std::vector<Change> changes =
      changes_of(Matter::fluid, {rho, kappa}, changes_of(Matter::solid, {rho, kappa, mu}));
  for (Change& change : changes)
    change.bump = [](const Point& x) { return x.z > 0 ? box_bump(x) : 0; };
  return {{"rho, kappa and mu with differences, in four levels",
           waveform_error(engine, graded_problem(), graded_axis, changes, true), 1e-4}};
}

Findings globe_gradient(const runtime::Engine& engine) {
  using namespace kernel;
  const std::vector<Change> density{{Matter::solid, rho}, {Matter::fluid, rho}};
  const auto density_error = [&](bool has_gravity, bool rotates) {
    return globe_error(
        engine, small_globe(waves::without_loss(small_earth()), has_gravity, rotates), density);
  };
  const std::vector<Change> all = changes_of(Matter::fluid, {rho, kappa, rhop},
                                             changes_of(Matter::solid, {rho, kappa, mu, rhop}));
  return {{"the density's, in the solids and in the core", density_error(false, false), 1e-6},
          {"the same with gravity", density_error(true, false), 1e-6},
          {"the same with rotation", density_error(false, true), 1e-6},
          {"rho, kappa, mu and rhop with both, and with loss",
           globe_error(engine, small_globe(small_earth(), true, true), all), 1e-6}};
}

/// The data are the seismograms of a source that is late by a known time.
Findings traveltime(const runtime::Engine& engine) {
  constexpr double delay = 0.027;
  Problem problem = small_problem();
  problem.receivers.resize(1);
  Problem late = problem;
  late.sources[0].wavelet.delay += delay;
  const TimeAxis axis{0, 0.008, 280};
  std::vector<waves::Trace> data =
      traces_of(waves::run_forward(Scene<double>(engine, late).over(axis)), {2});
  const Scene<double> body(engine, problem);
  const auto misfit_in = [&](const waves::Window& window) {
    for (waves::Trace& trace : data) trace.windows = {window};
    return waves::misfit_of(waves::Measure::traveltime, waves::observations_of(data), body.survey,
                            rock.vp());
  };
  const waves::Misfit misfit = misfit_in({0.3, 2.1, 0.2});
  const double value = total_misfit(body.survey, misfit(waves::run_forward(body.over(axis)), axis));
  const auto error = [&](const waves::Misfit& of) {
    return gradient_error(engine, problem, axis, {of}, {{Matter::solid, kernel::beta}});
  };
  return {
      {"the measured delay with the source's", std::abs(std::sqrt(2 * value) / delay - 1), 1e-3},
      {"the beta kernel with differences", error(misfit), 1e-2},
      {"the same in a window that cuts the arrival", error(misfit_in({0.3, 1.2, 0.05})), 1e-2}};
}

/// The correlations are linear in the strength, so a misfit that is linear in them takes any
/// change of the strength exactly.
Findings noise(const runtime::Engine& engine) {
  Problem problem = small_problem();
  problem.degree = 3;
  problem.sources[0].wavelet.delay = 0;
  problem.noise = {{5},
                   [](const Point& x) { return 1 + std::sin(x.x / 700) / 2; },
                   [](const Point&) { return Point{0.6, 0, 0.8}; }};
  const TimeAxis axis{-1.2, 0.012, 201};
  const Scene<double> body(engine, problem);
  const Simulate correlate = [&](const Scene<double>& of) {
    waves::NoiseRun<double> run(of.over(axis));
    run_to_end(engine, run);
    return run.seismograms();
  };
  const std::vector<waves::Trace> residuals = traces_of(correlate(body), {0, 1, 2});
  const waves::Misfit misfit = waves::linear_misfit(residuals);
  waves::NoiseRun<double> run(body.over(axis), misfit,
                              {.plan = waves::ReplayPlan{axis.steps, 70, 3}});
  run_to_end(engine, run);
  const waves::Kernels kernels = run.result().kernels;

  Problem other = problem;
  other.noise.strength = [](const Point& x) { return 1 + std::cos(x.y / 500); };
  const double exact =
      waves::total_misfit(body.survey, misfit(correlate(Scene<double>(engine, other)), axis));
  const double predicted = run.strength().integrate(
      [&](const Point& x, double kernel) { return kernel * other.noise.strength(x); });

  const std::vector<Change> changes =
      changes_of(Matter::solid, {kernel::rho, kernel::kappa, kernel::mu});
  const double error =
      slope_error(engine, problem, axis, {misfit}, {&kernels, 1}, changes, correlate);
  return {
      {"the strength's kernel with another strength's run", std::abs(predicted / exact - 1), 1e-10},
      {"rho, kappa and mu with differences", error, 1e-6}};
}

const CheckList gradient_checks(4, {{"gradient", in_fp64<gradient>},
                                    {"marine-gradient", in_fp64<marine_gradient>},
                                    {"pml-gradient", in_fp64<pml_gradient>},
                                    {"lts-gradient", in_fp64<lts_gradient>},
                                    {"traveltime", in_fp64<traveltime>}});
const CheckList late_checks(8, {{"globe-gradient", in_fp64<globe_gradient>},
                                {"noise", in_fp64<noise>}});

}  // namespace
}  // namespace starsem::verification
