#include "miniapp/waves/checks/benchmark.hpp"

#include <algorithm>

namespace starsem::waves {
namespace {

/// A smooth wave between −1 and 1 with a period of 4, far cheaper than a sine.
double undulation(double x) {
  const double cycle = x - 4 * std::floor(x / 4) - 2;
  return cycle * (2 - std::abs(cycle));
}

}  // namespace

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
  // Both passes go through the unknown and the impulse, and the update clears that where it is
  // tracked.
  field.for_each_unknown([&](const auto& own) {
    bytes += own.value.bytes() + own.impulse.bytes() +
             own.velocity.size() * own.layout.stride * sizeof(Real);
  });
  return field.domain.engine.world().sum(static_cast<double>(bytes));
}

double early_norm(const runtime::World& world, const std::vector<Seismogram>& seismograms) {
  double sum = 0;
  for (const Seismogram& seismogram : seismograms) {
    for (std::int64_t n = 0; n < std::min(fingerprint_steps, std::ssize(seismogram)); ++n) {
      sum += dot(seismogram[n].velocity, seismogram[n].velocity);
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
  run.field.submit_forces({run.steps_done - 1});
  const codelets::Products products = run.field.products();
  return {std::sqrt(products.displacement), std::sqrt(products.impulse),
          early_norm(engine.world(), run.seismograms())};
}

template double bytes_per_step(const Wavefield<float>&);
template double bytes_per_step(const Wavefield<double>&);
template std::vector<double> fingerprint(Experiment<float>, RunKind);
template std::vector<double> fingerprint(Experiment<double>, RunKind);

}  // namespace starsem::waves
