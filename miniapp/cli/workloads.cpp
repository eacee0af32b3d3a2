#include "miniapp/cli/workloads.hpp"

#include <fmt/format.h>

#include "codelets/builtin.hpp"
#include "miniapp/cli/common.hpp"
#include "miniapp/io/seismograms.hpp"
#include "miniapp/io/series.hpp"
#include "miniapp/workloads/benchmarks.hpp"
#include "miniapp/workloads/case.hpp"
#include "miniapp/workloads/field_file.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

using workloads::Solver;
using WorkloadCase = workloads::Case;

std::optional<WorkloadCase> load_workload(const Invocation& call) {
  std::optional<WorkloadCase> input;
  const std::string file = call.argument().value_or("");
  call.world().together([&] {
    if (const auto text = workloads::workload_text(file))
      input = workloads::parse_case(*text, file, call.all("set"));
  });
  return input;
}

/// The variant half2 implies its storage.
Storage storage_for(const Invocation& call, const std::string& workload) {
  for (const char* option :
       {"checkpoint-every", "memory", "kernel-every", "anisotropic-kernels", "ranks"}) {
    if (!call.has(option)) continue;
    throw InputError(
        fmt::format("--{} is only for waves in 3D, not for {}; leave it out", option, workload));
  }
  const bool has_half2 = std::ranges::any_of(call.all("codelet"), [](const std::string& choice) {
    return choice == "half2" || choice.ends_with("=half2");
  });
  const bool has_halves = settings_of(call).storage == Storage::fp16;
  if ((has_half2 || has_halves) && workload != "fd2d") {
    throw InputError(fmt::format("{}: {} stores nothing in halves; leave it out",
                                 has_halves ? "--storage fp16" : "--codelet half2", workload));
  }
  if (has_half2 && !has_halves && call.has("storage"))
    throw InputError("--codelet half2 computes on halves; leave out --storage native");
  return has_half2 || has_halves ? Storage::fp16 : Storage::native;
}

/// A case, set up on the workers.
struct Session {
  Session(const Invocation& call, const WorkloadCase& input, Storage storage)
      : machine(call), engine(machine.engine()) {
    engine.storage = storage;
    solver = input.problem->set_up(engine, settings_of(call).precision);
  }

  std::string description(const WorkloadCase& input, std::int64_t steps) const {
    return fmt::format(
        "{}: {} elements, {} block(s), {} steps of {:.6g} s\nOn {} rank(s) of {} worker(s): {}\n",
        input.workload, solver->elements, solver->blocks, steps, solver->axis.dt,
        engine.world().size(), engine.workers.size(),
        fmt::join(engine.runtime.device_names(), ", "));
  }

  /// Takes the steps that are left, which the summary then describes.
  void finish(const Invocation& call, const WorkloadCase& input) {
    const std::int64_t first = solver->steps_done;
    if (!call.has("quiet")) call.console.say(description(input, solver->steps_left()));
    loop = run_to_end(engine, *solver);
    summary = io::summarise(engine, loop, call.start);
    summary.workload = input.workload;
    summary.precision = settings_of(call).precision;
    summary.elements = solver->elements;
    summary.unknowns = solver->unknowns;
    summary.axis = {solver->axis.start, solver->axis.dt, solver->steps_done - first};
    summary.blocks = solver->blocks;
    summary.figures = solver->figures();
    for (const auto& [name, value] : summary.figures) {
      if (name != "largest_courant_number" || value < 0.44) continue;
      call.console.warn(
          fmt::format("the Courant number reached {:.2f}, at which advection may be unstable. "
                      "Lower time.dt, or "
                      "set time.courant = 0.4.",
                      value));
    }
  }

  Workers machine;
  runtime::Engine engine;
  std::unique_ptr<Solver> solver;
  runtime::LoopRecord loop;
  io::Summary summary;
};

/// There are no checkpoints, so a resumed run is either done or starts afresh.
bool is_finished(const Invocation& call, const io::OutputFolder& output,
                 const WorkloadCase& input) {
  namespace fs = std::filesystem;
  if (call.has("overwrite")) throw InputError("give --resume or --overwrite, not both");
  bool is_done = false;
  call.world().on_root([&] {
    is_done = fs::exists(output.summary());
    const bool is_same = fs::exists(output.resolved_case()) &&
                         io::read_text(output.resolved_case(), 64 << 20) == input.text;
    if (fs::exists(output.checkpoint()) || (is_done && !is_same)) {
      throw InputError(
          output.root.string() +
          ": holds a run of another case; use --overwrite, or choose another --output");
    }
  });
  if (call.world().max(is_done ? 1 : 0) == 0) return false;
  call.console.say(output.root.string() +
                   " holds this case's finished run; --overwrite repeats it.\n");
  return true;
}

mesh::GridIndex benchmark_grid(const Invocation& call, const std::string& workload) {
  const bool is_share = call.has("elements-per-rank");
  if (is_share && call.has("elements"))
    throw InputError("give --elements or --elements-per-rank, not both");
  const std::string option = is_share ? "elements-per-rank" : "elements";
  const std::optional<std::string> text = call.text(option);
  if (!text) return workloads::default_size(workload).grid;
  std::optional<mesh::GridIndex> grid;
  if (workload == "fd2d") {
    int nx = 0, nz = 0, used = 0;
    const int counts =
        std::sscanf(text->c_str(), "%8d%*1[xX]%8d%n", &nx, &nz, &used);  // NOLINT(cert-err34-c)
    if (counts != 2 || nx < 8 || nz < 8 ||
        (text->substr(used) != "x1" && used != std::ssize(*text))) {
      throw InputError(fmt::format(
          "--{} {}: fd2d takes two counts of 8 cells or more, as in 4096x4096", option, *text));
    }
    grid = {nx, nz, 1};
  } else {
    grid = grid_option(call, option);
  }
  return workloads::repeated_grid(workload, grid.value_or(mesh::GridIndex{}),
                                  is_share ? call.world().size() : 1);
}

std::vector<double> state_after(Solver& solver, int steps) {
  while (solver.steps_done < steps) solver.submit_step();
  return solver.state();
}

/// The relative L2 difference from the same steps with the reference variants.
double reference_error(const Invocation& call, runtime::Engine engine, const WorkloadCase& input,
                       const std::vector<double>& state, int steps) {
  engine.selection = codelets::Selection(codelets::builtin_variants(), {"reference"});
  const std::vector<double> expected =
      state_after(*input.problem->set_up(engine, settings_of(call).precision), steps);
  std::vector<double> sums(2);
  for (std::size_t i = 0; i < state.size(); ++i) {
    sums[0] += (state[i] - expected[i]) * (state[i] - expected[i]);
    sums[1] += expected[i] * expected[i];
  }
  sums = call.world().sum(sums);
  const double error = sums[0] == 0 ? 0 : std::sqrt(sums[0] / sums[1]);
  const double tolerance = engine.storage == Storage::fp16 ? 5e-3 : 1e-4;
  if (error <= tolerance) return error;
  throw NumericalError(fmt::format(
      "the result is {:.1e} away from that of the reference variants, and may be {:.0e}; a variant "
      "in use is wrong",
      error, tolerance));
}

}  // namespace

bool run_workload(const Invocation& call) {
  const std::optional<WorkloadCase> input = load_workload(call);
  if (!input) return false;
  const Storage storage = storage_for(call, input->workload);
  const io::OutputFolder output = claim_output(call);
  if (call.has("resume") && is_finished(call, output, *input)) return true;
  Session session(call, *input, storage);
  session.finish(call, *input);

  const auto recordings = session.solver->recordings();
  call.world().on_root([&] {
    output.clear();
    io::write_text(output.resolved_case(), input->text);
    waves::TimeAxis axis = session.solver->axis;
    axis.start += axis.dt / 2;
    if (!recordings.empty()) std::filesystem::create_directories(output.seismograms());
    for (const auto& [station, component, velocity] : recordings) {
      const std::string name =
          fmt::format("{}.{}X{}.semv", station, io::band_code(axis.dt), component);
      io::write_series(output.seismograms() / name, axis, velocity,
                       session.summary.precision == Precision::fp32 ? 9 : 17);
    }
  });
  if (input->writes_fields) write_fields(call.world(), output.fields(), *session.solver);
  write_reports(call, output, session.summary, session.loop);
  call.console.say(io::summary_table(session.summary) + "Results are in " + output.root.string() +
                   "\n");
  return true;
}

bool check_workload(const Invocation& call) {
  const std::optional<WorkloadCase> input = load_workload(call);
  if (!input) return false;
  const Session session(call, *input, storage_for(call, input->workload));
  call.console.say(input->problem->origin + " is valid.\n" +
                   session.description(*input, session.solver->steps_left()));
  return true;
}

/// The first steps are not timed. They warm the workers up, and are checked.
bool bench_workload(const Invocation& call) {
  const std::string name = call.argument().value_or("");
  if (std::ranges::count(workloads::names, name) == 0) return false;
  const Storage storage = storage_for(call, name);
  const int steps = call.number("steps", 1).value_or(workloads::default_size(name).steps);
  constexpr int checked_steps = 3;
  WorkloadCase input;
  call.world().together([&] {
    input =
        workloads::parse_case(workloads::benchmark_text(name, {benchmark_grid(call, name), steps}),
                              "the benchmark", call.all("set"));
  });
  input.problem->steps += checked_steps;
  const auto output =
      call.has("output") || call.has("trace") ? std::optional(claim_output(call)) : std::nullopt;

  Session session(call, input, storage);
  const std::vector<double> early = state_after(*session.solver, checked_steps);
  session.finish(call, input);
  session.solver.reset();
  const double error = reference_error(call, session.engine, input, early, checked_steps);
  session.summary.check_error = error;
  if (output) {
    call.world().on_root([&] { output->clear(); });
    write_reports(call, *output, session.summary, session.loop);
  }
  call.console.say(io::summary_table(session.summary) +
                   fmt::format("Checked: {:.1e} from the reference variants\n", error));
  return true;
}

void refuse_workload(const Invocation& call, std::string_view command) {
  if (const std::optional<WorkloadCase> input = load_workload(call)) {
    throw InputError(fmt::format("{}: {} is only for waves in 3D, not for {}; use starsem run",
                                 input->problem->origin, command, input->workload));
  }
}

}  // namespace starsem::cli
