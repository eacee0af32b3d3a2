#include "miniapp/waves/checks/benchmark.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "mesh/generators/listed_mesh.hpp"
#include "miniapp/waves/input/case_file.hpp"
#include "miniapp/waves/model/globe.hpp"

namespace starsem::waves {
namespace {

/// A smooth wave between −1 and 1 with a period of 4, far cheaper than a sine.
[[gnu::always_inline]] inline double undulation(double x) {
  const auto rounded = static_cast<std::int64_t>(x / 4);  // far cheaper than std::floor, too
  const auto below = rounded - (static_cast<double>(rounded) > x / 4 ? 1 : 0);
  const double cycle = x - 4 * static_cast<double>(below) - 2;
  return cycle * (2 - std::abs(cycle));
}

/// Deforms the elements of a box, and makes its medium differ at every point, so that no variant
/// can take a short cut.
Problem roughened(Problem problem, const mesh::Box& box) {
  problem.mesh = std::make_shared<mesh::BoxMesh>(box, mesh::ripple(box));
  problem.model = [base = problem.model](const mesh::Element& element, const Point& x) {
    Medium medium = base(element, x);
    const double a = undulation(dot(x, Point{3.1e-4, 2.3e-4, 4.7e-4}));
    const double b = undulation(dot(x, Point{-1.9e-4, 5.3e-4, 2.9e-4}));
    medium.density *= 1 + 0.05 * a * b;
    medium.kappa *= 1 + 0.1 * a;
    medium.mu *= 1 + 0.1 * b;
    medium.loss = {medium.loss.kappa * (0.9 + 0.1 * b), medium.loss.mu * (0.9 + 0.1 * a)};
    return medium;
  };
  return problem;
}

constexpr double contrast = 8;

/// Slows a box's medium but for a hard body, which touches the top away from its middle. The speeds
/// fall as one over the distance from there, so every level has elements of all its range.
Problem with_hard_body(Problem problem, const mesh::Box& box) {
  problem.model = [base = problem.model, box](const mesh::Element& element, const Point& x) {
    const Point from_body{x.x / box.size.x - 0.42, x.y / box.size.y - 0.56, x.z / box.size.z - 1};
    const double speed = std::clamp(0.38 / mesh::length(from_body), 1.0, contrast) / contrast;
    Medium medium = base(element, x);
    medium.kappa *= speed * speed;
    medium.mu *= speed * speed;
    return medium;
  };
  return problem;
}

constexpr std::string_view fault =
    "xx = -0.6e15, yy = -0.4e15, zz = 1e15, xy = -0.5e15, xz = -0.7e15, yz = -0.3e15";

/// The least that gives the globe below so many elements.
int globe_side(mesh::GlobalId elements) {
  const Strata strata = survey(prem(/*is_transverse=*/true, /*has_crust=*/true));
  int side = 1;
  for (int more = io::max_globe_side / 2; more > 0; more /= 2) {
    if (globe_elements(strata, side + more - 1) < elements) side += more;
  }
  return side;
}

/// The Earth with every switch on, in at least as many elements as the grid has.
std::string globe_text(const mesh::GridIndex& grid, int steps) {
  return fmt::format(
      R"(mesh = {{ type = "globe", elements = {} }}
globe = {{ model = "prem_transverse", gravity = true, rotation = true, ocean = true, attenuation = true }}
time = {{ steps = {}, start = 0 }}
receiver = [{{ name = "XX.S1", latitude = 48, longitude = 8 }}, {{ name = "XX.S2", latitude = 35, longitude = -106 }},
            {{ name = "XX.S3", latitude = -33, longitude = 117 }}, {{ name = "XX.S4", latitude = -65, longitude = -64 }}]
[[source]]
latitude = -14
longitude = -67
depth = 300e3
moment = {{ {} }}
wavelet = {{ type = "ricker", frequency = 0.01, delay = 120 }})",
      globe_side(mesh::GridRange{{}, grid}.size()), steps, fault);
}

/// Elements of a kilometre, five absorbing faces, a moment source and four receivers.
std::string box_text(std::string_view name, const mesh::GridIndex& grid, int steps) {
  const bool is_fluid = name == "acoustic";
  std::string material =
      is_fluid ? "density = 1000, vp = 1500, vs = 0" : "density = 2700, vp = 6000, vs = 3500";
  if (name == "attenuation") material += ", q_mu = 50, q_kappa = 200";
  const auto at = [&](double x, double y, double z) {
    return fmt::format("[{}, {}, {}]", 1000 * x * static_cast<double>(grid[0]),
                       1000 * y * static_cast<double>(grid[1]),
                       1000 * z * static_cast<double>(grid[2]));
  };
  return fmt::format(
      R"(mesh = {{ size = {}, elements = [{}] }}
material = [{{ {} }}]
boundary.absorbing = ["xmin", "xmax", "ymin", "ymax", "zmin"]
time = {{ steps = {}, start = 0 }}
receiver = [{{ name = "XX.S1", position = {} }}, {{ name = "XX.S2", position = {} }},
            {{ name = "XX.S3", position = {} }}, {{ name = "XX.S4", position = {} }}]
[[source]]
position = {}
moment = {{ {} }}
wavelet = {{ type = "ricker", {} }})",
      at(1, 1, 1), fmt::join(grid, ", "), material, steps, at(0.72, 0.61, 1), at(0.26, 0.21, 1),
      at(0.48, 0.77, 0.71), at(0.77, 0.33, 0.3), at(0.39, 0.46, 0.53),
      is_fluid ? "xx = 1e12, yy = 1e12, zz = 1e12" : fault,
      name == "lts" ? "frequency = 0.02, delay = 60" : "frequency = 1, delay = 1.2");
}

}  // namespace

io::Case benchmark_case(std::string_view name, const mesh::GridIndex& grid, int steps,
                        const BenchmarkChanges& changes) {
  const std::string text = name == "globe" ? globe_text(grid, steps) : box_text(name, grid, steps);
  io::Case input = io::read_case(io::parse_document(text, "the benchmark", changes.overrides));
  if (name != "globe" && changes.is_rough) input.problem = roughened(input.problem, input.box);
  if (name == "lts") {
    input.problem = with_hard_body(input.problem, input.box);
    input.resolved_frequency /= contrast;
    input.time.duration = 400;  // The step is chosen for a run so long, of which a part is timed.
  }
  if (changes.listing) {
    input.problem.mesh = std::make_shared<mesh::ListedMesh>(
        mesh::list_box(input.box, mesh::ripple(input.box), *changes.listing));
  }
  return input;
}

std::vector<io::NamedShot> benchmark_shots(const io::Case& input, int count) {
  std::vector<io::NamedShot> shots;
  for (int s = 1; s <= count; ++s) {
    io::NamedShot& shot = shots.emplace_back(std::to_string(s), input.problem);
    for (Source& source : shot.survey.sources)
      source.position.x += 0.3 * input.box.size.x * (count - s) / count;
  }
  return shots;
}

Initial benchmark_field() {
  const auto displacement = [](const Point& position) {
    const auto wave = [&](const Point& direction) {
      return 1e-3 * (1.1 + undulation(dot(position, direction)));
    };
    return Point{wave({7e-4, 5e-4, 3e-4}), wave({-4e-4, 8e-4, 5e-4}), wave({6e-4, -3e-4, 7e-4})};
  };
  return {displacement,
          [displacement](const Point& position) { return 1e6 * displacement(position).x; }};
}

Misfit benchmark_misfit() {
  return [](const std::vector<Seismogram>& synthetic, const TimeAxis& axis) {
    std::vector<Trace> silence;
    for (std::size_t receiver = 0; receiver < synthetic.size(); ++receiver) {
      for (int c = 0; c < 3; ++c) silence.push_back({receiver, c, std::vector<double>(axis.steps)});
    }
    return waveform_misfit(std::move(silence))(synthetic, axis);
  };
}

template <class Real>
double bytes_per_step(const Wavefield<Real>& field) {
  std::size_t bytes = field.body.constants.bytes(Role::constant) +
                      field.fields.bytes(Role::constant) +
                      2 * (field.fields.bytes(Role::state) + field.fields.bytes(Role::scratch));
  for (const auto& material : field.body.materials) {
    const Cells<Real>& cells = material->cells;
    bytes -= cells.node_of_point.bytes() + (cells.metrics.empty() ? 0 : cells.shape.bytes());
  }
  // Both passes go through the unknown and the impulse, but where a force updates them early. The
  // update clears the impulse where it is tracked.
  field.for_each_unknown([&](const auto& own) {
    bytes += own.value.bytes() + own.impulse.bytes() +
             own.velocity.size() * own.layout.stride * sizeof(Real);
    bytes -= own.early.nodes_taken() * (own.layout.components + own.layout.stride) * sizeof(Real);
  });
  return field.domain.engine.world().sum(static_cast<double>(bytes) - field.spared_bytes);
}

double early_norm(const runtime::World& world, const std::vector<Seismogram>& seismograms) {
  double sum = 0;
  for (const Seismogram& seismogram : seismograms) {
    for (std::int64_t n = 0; n < std::min(fingerprint_steps, std::ssize(seismogram)); ++n) {
      const Point moved = seismogram[n].displacement - seismogram[0].displacement;
      sum += dot(moved, moved);
    }
  }
  return std::sqrt(world.sum(sum));
}

template <class Real>
std::vector<double> fingerprint(Experiment<Real> experiment, RunKind kind) {
  experiment.axis.steps = std::min(experiment.axis.steps, fingerprint_steps);
  const runtime::Engine& engine = experiment.body.domain.engine;
  if (kind == RunKind::adjoint) {
    const AdjointResult result =
        run_adjoint(experiment, benchmark_misfit(), {.initial = benchmark_field()});
    const KernelValues kernels = result.kernels.norms();
    std::vector<double> norms(kernels.begin(), kernels.begin() + result.kernels.count());
    norms.push_back(early_norm(engine.world(), result.seismograms));
    return norms;
  }
  Forward<Real> run(experiment, drive_of(experiment), benchmark_field());
  run_to_end(engine, run);
  // Under stormer3 the variants decide which nodes keep their momentum.
  if (run.field.extrapolates()) run.field.submit_recombine(1, 0, 0);
  run.field.submit_forces({.number = run.steps_done - 1, .is_again = true});
  const codelets::Products products = run.field.products();
  return {std::sqrt(products.displacement), std::sqrt(products.impulse),
          early_norm(engine.world(), run.seismograms())};
}

template double bytes_per_step(const Wavefield<float>&);
template double bytes_per_step(const Wavefield<double>&);
template std::vector<double> fingerprint(Experiment<float>, RunKind);
template std::vector<double> fingerprint(Experiment<double>, RunKind);

}  // namespace starsem::waves
