#include "miniapp/verify/workloads.hpp"

#include <fmt/core.h>

#include <numbers>

#include "codelets/builtin.hpp"
#include "miniapp/workloads/case.hpp"

namespace starsem::verification {
namespace {

using Numbers = std::vector<double>;
using Overrides = std::vector<std::string>;

/// A case, run to its end.
class Solved {
 public:
  Solved(const runtime::Engine& engine, std::string_view text, const Overrides& overrides = {},
         Precision precision = Precision::fp64)
      : world_(engine.world()),
        input_(workloads::parse_case(text, "the check", overrides)),
        solver_(input_.problem->set_up(engine, precision)) {
    run_to_end(engine, *solver_);
  }

  double figure(const std::string& name) const {
    const workloads::Figures all = solver_->figures();
    return std::map(all.begin(), all.end()).at(name);
  }

  /// Whole, on every rank.
  std::map<std::string, Numbers> tables() const {
    std::map<std::string, Numbers> all;
    solver_->tabulate([&](const workloads::Table& table) {
      Numbers values(table.rows * table.columns);
      for (const auto& [row, piece] : table.pieces)
        std::ranges::copy(piece, &values[row * table.columns]);
      all[table.name] = world_.sum(values);
    });
    return all;
  }

  /// One after another.
  Numbers traces() const {
    Numbers all;
    for (const auto& recording : solver_->recordings())
      all.insert(all.end(), recording.velocity.begin(), recording.velocity.end());
    return all;
  }

 private:
  const runtime::World& world_;
  workloads::Case input_;
  std::unique_ptr<workloads::Solver> solver_;
};

double l2_difference(const Numbers& got, const std::function<double(std::size_t)>& expected) {
  double difference = 0, size = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    difference += std::pow(got[i] - expected(i), 2);
    size += std::pow(expected(i), 2);
  }
  return std::sqrt(difference / size);
}

double l2_difference(const Numbers& got, const Numbers& expected) {
  return l2_difference(got, [&](std::size_t i) { return expected[i]; });
}

Finding has_order(const std::string& what, double coarse, double fine, double order,
                  double margin) {
  return {fmt::format("{}: order against {}", what, order),
          std::abs(std::log2(coarse / fine) - order), margin};
}

constexpr std::string_view periodic_square = R"toml(
mesh = { size = [6.283185307179586, 6.283185307179586, 3], elements = [4, 4, 1], degree = 9 }
boundary.periodic = ["x", "y", "z"]
time.duration = 1
solver.tolerance = 1e-3
)toml";

/// The ramp from order 1 would cap order 3 at 2.
double error_with_step(const runtime::Engine& engine, const std::string& text,
                       const std::string& dt, int order = 3) {
  return Solved(engine, text,
                {"time.dt=" + dt, fmt::format("time.order={}", order),
                 fmt::format("time.ramp={}", order < 3)})
      .figure("largest_error");
}

constexpr std::string_view gradient_model = R"toml(
workload = "fd2d"
mesh = { cells = [120, 120], spacing = 10, origin = [-600, -600] }
boundary.border = 20
material = { density = 2200, vp = "3000 - z", vs = "1700 - 0.6 * z" }
time = { dt = 1e-3, steps = 1000, start = 0 }
receiver = [{ name = "XX.A", position = [250, 200] }, { name = "XX.B", position = [-303, 47] }]
[[source]]
position = [-52, -135]
moment = { xx = 1e12, zz = 0.5e12, xz = 0.4e12 }
wavelet = { type = "ricker", frequency = 10, delay = 0.12 }
)toml";

/// An oblique wave, with the frequency and the polarisation that the differences give it.
Finding staggered_plane_wave(const runtime::Engine& engine, bool is_shear) {
  const double rho = 2000, vp = 3000, vs = 1700, h = 10, dt = 1.5e-3;
  const double kx = 2 * std::numbers::pi * 5 / (64 * h), kz = 2 * std::numbers::pi * 3 / (24 * h);
  const auto felt = [&](double k) {
    return (9.0 / 8 * std::sin(k * h / 2) - std::sin(3 * k * h / 2) / 24) / h;
  };
  const double sx = felt(kx), sz = felt(kz), speed = is_shear ? vs : vp;
  const double rate = speed * std::hypot(sx, sz);
  const double omega = 2 * std::asin(dt * rate) / dt;
  const double ux = is_shear ? -sz : sx, uz = is_shear ? sx : sz;
  const double mu = rho * vs * vs, lambda = rho * vp * vp - 2 * mu;
  const auto wave = [&](const char* field, double amplitude) {
    return fmt::format("initial.{}='{} * cos({} * x + {} * z - {} * t)'", field, amplitude, kx, kz,
                       omega);
  };
  auto tables =
      Solved(engine, R"toml(workload = "fd2d"
mesh = { cells = [64, 24], spacing = 10 }
boundary.periodic = ["x", "z"]
material = { density = 2000, vp = 3000, vs = 1700 }
time = { dt = 1.5e-3, steps = 200 })toml",
             {wave("velocity_x", ux), wave("velocity_z", uz),
              wave("stress_xx", -(lambda * (sx * ux + sz * uz) + 2 * mu * sx * ux) / rate),
              wave("stress_zz", -(lambda * (sx * ux + sz * uz) + 2 * mu * sz * uz) / rate),
              wave("stress_xz", -mu * (sz * ux + sx * uz) / rate)})
          .tables();
  const Numbers& x = tables["coordinates"];
  return {fmt::format("a plane {} wave against the dispersion relation", is_shear ? 'S' : 'P'),
          l2_difference(tables["velocity_x"],
                        [&](std::size_t i) {
                          return ux * std::cos(kx * (x[3 * i] + h / 2) + kz * x[3 * i + 2] -
                                               omega * 199.5 * dt);
                        }),
          1e-10};
}

/// In a uniform solid, an explosion gives v_r = M/(2πρc³) ∫ S″(t − (r/c) cosh s) cosh s ds.
Finding line_explosion(const runtime::Engine& engine) {
  const double rho = 2200, c = 3000, r = 300, dt = 5e-4;
  const Numbers traces =
      Solved(engine, gradient_model,
             {"material.vp=3000", "material.vs=1700", "time.dt=5e-4", "time.steps=1400",
              "mesh.cells=[160, 160]", "mesh.origin=[-800, -800]", "boundary.border=40",
              "source[0].position=[-145, 0]", "source[0].moment={xx = 1e12, zz = 1e12}",
              "receiver=[{name = 'XX.A', position = [155, 0]}]"},
             Precision::fp32)
          .traces();
  const auto exact = [&](std::size_t n) {
    constexpr double ds = 0.01, tau = 1e-5;
    double sum = 0;
    for (int i = 0; i < 400; ++i) {
      const double stretch = std::cosh((i + 0.5) * ds);
      const auto at = [&](double shift) {
        return waves::ricker(10,
                             (static_cast<double>(n) + 0.5) * dt - 0.12 - r / c * stretch + shift);
      };
      sum += (at(tau) - 2 * at(0) + at(-tau)) / (tau * tau) * stretch * ds;
    }
    return 1e12 / (2 * std::numbers::pi * rho * c * c * c) * sum;
  };
  return {"an explosion between absorbing borders",
          l2_difference({traces.begin(), traces.begin() + 1400}, exact), 2e-2};
}

constexpr std::string_view sphere_mode = R"toml(
workload = "icon"
mesh = { type = "sphere", bisections = 3 }
time = { steps = 1, dt = 1e-18 }
[icon]
viscosity = 1
exact = true
initial = ["exp(-6 * t) * (y + x * y)", "exp(-6 * t) * (x + z * z - x * x)", "exp(-6 * t) * -y * z"]
)toml";

/// Σ l d w ∇²u = −Σ A div w div u − Σ A rot w rot u, with u and w two random levels.
Finding summation_by_parts(const runtime::Engine& engine, const char* name,
                           const std::string& mesh) {
  auto t =
      Solved(engine, sphere_mode,
             {"mesh={levels = 2, shuffle = true, " + mesh + "}",
              "icon.initial=['sin(7e3 * x + 5e3 * y * level)', 'sin(9e3 * (y + z) + level)', 0.3]"})
          .tables();
  double balance = 0, size = 0;
  const auto add = [&](double term) { balance += term, size += std::abs(term); };
  for (std::size_t e = 0; e < t["u"].size(); e += 2)
    add(t["edge_lengths"][e] * t["edge_lengths"][e + 1] * t["u"][e + 1] * t["laplacian"][e]);
  double worst = 0;
  for (const auto& [field, areas] :
       {std::pair{t["div"], t["cell_areas"]}, {t["rot"], t["weights"]}}) {
    double integral = 0, magnitude = 0;
    for (std::size_t i = 0; i < areas.size(); ++i) {
      add(areas[i] * field[2 * i] * field[2 * i + 1]);
      integral += areas[i] * field[2 * i];
      magnitude += areas[i] * std::abs(field[2 * i]);
    }
    worst = std::max(worst, std::abs(integral) / magnitude);
  }
  return {fmt::format("summation by parts on the {}", name),
          std::max(worst, std::abs(balance) / size), 1e-12};
}

double plane_laplacian_error(const runtime::Engine& engine, int n) {
  const std::string wave = "sin(2 * pi * (x + y / sqrt(3)))";
  auto t =
      Solved(engine, sphere_mode,
             {fmt::format("mesh={{type = 'plane', rhombi = [{0}, {0}]}}", n),
              "icon.sampling=average", fmt::format("icon.initial=['{0}', '-0.5 * {0}', 0]", wave)})
          .tables();
  const double eigenvalue = -16 * std::numbers::pi * std::numbers::pi / 3;
  return l2_difference(t["laplacian"],
                       [&u = t["u"], eigenvalue](std::size_t e) { return eigenvalue * u[e]; });
}

double sphere_decay_error(const runtime::Engine& engine, int bisections) {
  return Solved(engine, sphere_mode,
                {fmt::format("mesh.bisections={}", bisections), "time={duration = 0.05}"})
      .figure("relative_error");
}

}  // namespace

Findings transport(const runtime::Engine& engine) {
  const std::string text = std::string(periodic_square) + R"toml(workload = "transport"
[transport]
density = 2
conductivity = 0.1
velocity = [1, 0.3, 0]
initial = "exp(-0.1 * t) * sin(x - t) * cos(y - 0.3 * t)"
exact = true)toml";
  Findings findings;
  for (const int order : {1, 2, 3}) {
    const double fine = error_with_step(engine, text, "0.0125", order);
    findings.push_back(has_order(fmt::format("BDF{0}/EXT{0}", order),
                                 error_with_step(engine, text, "0.025", order), fine, order, 0.1));
    if (order == 3) findings.push_back({"a drifting mode after 80 steps", fine, 2.2e-6});
  }
  findings.push_back(has_order(
      "a step varying by half", error_with_step(engine, text, "'0.025 * (1 + 0.5 * sin(12 * t))'"),
      error_with_step(engine, text, "'0.0125 * (1 + 0.5 * sin(12 * t))'"), 3, 0.3));

  // Cubic in time and linear in space, so that the scheme is exact on any elements but for the
  // extrapolated terms, which are quadratic.
  const std::string field = "'t^3 + (1 + t) * (x + 2 * y)'";
  findings.push_back(
      {"Dirichlet faces and a source, on deformed elements",
       Solved(engine, text,
              {"mesh={size = [1, 1, 1], elements = [3, 3, 2], ripple = true}",
               fmt::format("boundary.dirichlet={{xmin = {0}, xmax = {0}, ymin = {0}, ymax = {0}}}",
                           field),
               "boundary.periodic=[]", "transport.initial=" + field,
               "transport.velocity=['t', '-y', 0]",
               "transport.source='3 * t^2 + x + 2 * y + (1 + t) * (t - 2 * y)'",
               "time={steps = 10, dt = '0.01 + 0.1 * t'}", "solver.tolerance=1e-10"})
           .figure("largest_error"),
       1e-11});
  return findings;
}

Findings flow(const runtime::Engine& engine) {
  const std::string text = std::string(periodic_square) + R"toml(workload = "flow"
[flow]
density = 2
viscosity = 0.1
initial = ["1 + exp(-0.1 * t) * sin(x - t) * cos(y - 0.3 * t)",
           "0.3 - exp(-0.1 * t) * cos(x - t) * sin(y - 0.3 * t)", 0]
exact = true)toml";
  const double fine = error_with_step(engine, text, "0.0125");
  return {has_order("drifting vortices", error_with_step(engine, text, "0.025"), fine, 3, 0.1),
          {"the same after 80 steps", fine, 2.3e-6}};
}

Findings fd2d(const runtime::Engine& engine) {
  return {staggered_plane_wave(engine, false), staggered_plane_wave(engine, true),
          line_explosion(engine)};
}

Findings fd2d_halves(const runtime::Engine& engine) {
  const Numbers exact = Solved(engine, gradient_model).traces();
  const auto error = [&](const runtime::Engine& where) {
    return l2_difference(Solved(where, gradient_model, {}, Precision::fp32).traces(), exact);
  };
  runtime::Engine stored = engine;
  stored.storage = Storage::fp16;
  runtime::Engine computed = stored;
  computed.selection = codelets::Selection(codelets::builtin_variants(), {"half2"});
  return {{"traces in FP32 against FP64", error(engine), 1e-5},
          {"with FP16 storage", error(stored), 2e-2},
          {"with half2 arithmetic", error(computed), 2e-2}};
}

Findings icon(const runtime::Engine& engine) {
  const double plane = plane_laplacian_error(engine, 32);
  const double sphere = sphere_decay_error(engine, 4);
  return {summation_by_parts(engine, "plane", "type = 'plane', rhombi = [9, 5]"),
          summation_by_parts(engine, "sphere", "type = 'sphere', bisections = 2"),
          {"the Laplacian of a plane wave, on 2048 cells", plane, 2.9e-3},
          has_order("the same", plane_laplacian_error(engine, 16), plane, 2, 0.1),
          {"the decay of a mode, on a sphere of 5120 cells", sphere, 8e-4},
          has_order("the same", sphere_decay_error(engine, 3), sphere, 2, 0.2)};
}

}  // namespace starsem::verification
