#include <fmt/format.h>

#include <algorithm>

#include "codelets/builtin.hpp"
#include "miniapp/cli/commands.hpp"
#include "miniapp/cli/common.hpp"
#include "miniapp/cli/workloads.hpp"
#include "miniapp/io/case_file.hpp"
#include "miniapp/io/spelling.hpp"
#include "miniapp/waves/benchmark.hpp"
#include "miniapp/workloads/case.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

using waves::RunKind;

constexpr double check_tolerance = 1e-3;

struct Workload {
  std::string_view name;
  RunKind kind;
  std::string_view material, moment;
};

constexpr std::string_view rock = "density = 2700, vp = 6000, vs = 3500";
constexpr std::string_view fault =
    "xx = -0.6e15, yy = -0.4e15, zz = 1e15, xy = -0.5e15, xz = -0.7e15, yz = -0.3e15";
constexpr std::array wave_workloads{
    Workload{"elastic", RunKind::forward, rock, fault},
    Workload{"attenuation", RunKind::forward,
             "density = 2700, vp = 6000, vs = 3500, q_mu = 50, q_kappa = 200", fault},
    Workload{"acoustic", RunKind::forward, "density = 1000, vp = 1500, vs = 0",
             "xx = 1e12, yy = 1e12, zz = 1e12"},
    Workload{"adjoint", RunKind::adjoint, rock, fault},
    Workload{"globe", RunKind::forward, "", fault}};

const Workload& workload_of(const Invocation& call) {
  const std::string name = call.argument().value_or("elastic");
  const auto* found = std::ranges::find(wave_workloads, name, &Workload::name);
  if (found != wave_workloads.end()) return *found;
  std::vector<std::string_view> names(wave_workloads.size());
  std::ranges::transform(wave_workloads, names.begin(), &Workload::name);
  names.insert(names.end(), workloads::names.begin(), workloads::names.end());
  throw InputError(fmt::format("'{}' is not a workload; {}", name, io::suggestion(name, names)));
}

mesh::GridIndex grid_of(const Invocation& call) {
  const std::optional<mesh::GridIndex> per_rank = grid_option(call, "elements-per-rank");
  if (!per_rank) return grid_option(call, "elements").value_or(mesh::GridIndex{16, 16, 16});
  if (call.has("elements")) throw InputError("give --elements or --elements-per-rank, not both");
  return mesh::repeated(*per_rank, call.world().size());
}

/// The Earth with every switch on, in at least as many elements as the grid has.
io::Case globe_case(const Invocation& call, const Workload& workload) {
  const auto text = [&](int side) {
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
        side, call.number("steps", 1).value_or(200), workload.moment);
  };
  const mesh::GlobalId wanted = mesh::GridRange{{}, grid_of(call)}.size();
  int side = 1;
  for (int more = io::max_globe_side / 2; more > 0; more /= 2) {
    if (io::parse_case(text(side + more - 1), "the benchmark").problem.mesh->element_count() <
        wanted)
      side += more;
  }
  return io::parse_case(text(side), "the benchmark", call.all("set"));
}

/// Elements of a kilometre, five absorbing faces, a moment source and four receivers.
io::Case box_case(const Invocation& call, const Workload& workload) {
  const mesh::GridIndex grid = grid_of(call);
  const auto at = [&](double x, double y, double z) {
    return fmt::format("[{}, {}, {}]", 1000 * x * static_cast<double>(grid[0]),
                       1000 * y * static_cast<double>(grid[1]),
                       1000 * z * static_cast<double>(grid[2]));
  };
  const std::string text = fmt::format(
      R"(mesh = {{ size = {}, elements = [{}] }}
material = [{{ {} }}]
boundary.absorbing = ["xmin", "xmax", "ymin", "ymax", "zmin"]
time = {{ steps = {}, start = 0 }}
receiver = [{{ name = "XX.S1", position = {} }}, {{ name = "XX.S2", position = {} }},
            {{ name = "XX.S3", position = {} }}, {{ name = "XX.S4", position = {} }}]
[[source]]
position = {}
moment = {{ {} }}
wavelet = {{ type = "ricker", frequency = 1, delay = 1.2 }})",
      at(1, 1, 1), fmt::join(grid, ", "), workload.material, call.number("steps", 1).value_or(200),
      at(0.72, 0.61, 1), at(0.26, 0.21, 1), at(0.48, 0.77, 0.71), at(0.77, 0.33, 0.3),
      at(0.39, 0.46, 0.53), workload.moment);
  io::Case input = io::parse_case(text, "the benchmark", call.all("set"));
  input.problem = waves::roughened(input.problem, input.box);
  return input;
}

struct Timing {
  io::Summary summary;
  runtime::LoopRecord loop;
  std::vector<double> fingerprint;
};

template <class Real>
Timing time_workload(const Invocation& call, const runtime::Engine& engine, const io::Case& input,
                     const Workload& workload) {
  const RunKind kind = workload.kind;
  const Simulation<Real> simulation(engine, input, kind);
  const auto& [body, limit, axis] = simulation;
  announce(call, simulation);
  waves::ForwardResult forward;
  std::optional<io::AdjointSummary> kernels;
  if (kind == RunKind::adjoint) {
    waves::AdjointOptions options = kernel_settings(call);
    options.initial = waves::benchmark_field();
    const waves::AdjointResult result =
        waves::run_adjoint(body, axis, waves::benchmark_misfit(), options);
    forward = result.forward;
    kernels = io::summarise(result);
  } else {
    forward = waves::run_forward(body, axis, waves::benchmark_field());
  }
  Timing timing;
  timing.summary = summarise(call, simulation, std::string(workload.name), forward);
  timing.summary.adjoint = kernels;
  if (kind == RunKind::forward && input.problem.scheme == waves::Scheme::newmark) {
    const double bytes = waves::bytes_per_step(body) / static_cast<double>(timing.summary.elements);
    timing.summary.figures = {
        {"bytes_per_element_step", bytes},
        {"gigabytes_per_second", bytes / timing.summary.ns_per_element_step()}};
  }
  timing.loop = forward.loop;
  timing.fingerprint = waves::fingerprint(body, axis, kind);
  timing.fingerprint.back() = waves::early_norm(call.world(), forward.seismograms);
  return timing;
}

/// The largest relative difference from the first steps of the reference variants.
template <class Real>
double check_error(runtime::Engine engine, const io::Case& input, RunKind kind,
                   const Timing& timing) {
  engine.selection = codelets::Selection(codelets::builtin_variants(), {"reference"});
  engine.shows_progress = false;
  const std::vector<double> expected =
      waves::fingerprint(waves::Body<Real>(engine, input.problem), timing.summary.axis, kind);
  double error = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (timing.fingerprint[i] == expected[i]) continue;
    const double difference = std::abs(timing.fingerprint[i] / expected[i] - 1);
    if (!(difference <= check_tolerance)) {
      throw NumericalError(fmt::format(
          "the result is {:.1e} away from that of the reference variants, and may be {:.0e}; a "
          "variant in use is wrong",
          difference, check_tolerance));
    }
    error = std::max(error, difference);
  }
  return error;
}

}  // namespace

void bench(Invocation& call) {
  const Options own{{"elements", "AxBxC", "in the whole mesh (16x16x16 for waves); AxB for fd2d"},
                    {"elements-per-rank", "AxBxC", "or in each rank's part, for weak scaling"},
                    {"steps", "N", "time steps (200 for waves)"}};
  if (!call.parse({own, kernel_options(), output_options(), case_options(), device_options(),
                   task_options(), scheduling_options()}))
    return;
  if (bench_workload(call)) return;
  const Workload& workload = workload_of(call);

  with_precision(call, [&]<class Real>(Real) {
    const io::Case input = (workload.name == "globe" ? globe_case : box_case)(call, workload);
    const auto output =
        call.has("output") || call.has("trace") ? std::optional(claim_output(call)) : std::nullopt;
    const Workers machine(call);
    Timing timing = time_workload<Real>(call, machine.engine(), input, workload);
    const double error = check_error<Real>(machine.engine(), input, workload.kind, timing);
    timing.summary.check_error = error;
    if (output) {
      call.world().on_root([&] { output->clear(); });
      write_reports(call, *output, timing.summary, timing.loop);
    }
    call.console.say(io::summary_table(timing.summary) +
                     fmt::format("Checked: {:.1e} from the reference variants\n", error));
  });
}

}  // namespace starsem::cli
