#include "miniapp/cli/workloads.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codelets/registry/builtin.hpp"
#include "miniapp/cli/results.hpp"
#include "miniapp/io/traces/series.hpp"
#include "miniapp/workloads/benchmarks.hpp"
#include "miniapp/workloads/case.hpp"
#include "miniapp/workloads/field_file.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

using workloads::Solver;
using WorkloadCase = workloads::Case;

WorkloadCase load_workload(const Invocation& call, io::Document document) {
  WorkloadCase input;
  call.world().together([&] { input = workloads::read_case(std::move(document)); });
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

  std::string description(const WorkloadCase& input) const {
    return fmt::format(
        "{}: {} elements, {} block(s), {} steps of {:.6g} s\nOn {} rank(s) of {} worker(s): {}\n",
        input.workload, solver->elements, solver->blocks, solver->steps_left(), solver->axis.dt,
        engine.world().size(), engine.workers.size(),
        fmt::join(engine.runtime.device_names(), ", "));
  }

  /// Takes the steps that are left, which the summary then describes.
  void run(const Invocation& call, const WorkloadCase& input) {
    const std::int64_t first = solver->steps_done;
    if (!call.has("quiet")) call.console.say(description(input));
    loop = run_to_end(engine, *solver);
    summary = io::summarise(engine, loop, call.start);
    summary.workload = input.workload;
    summary.precision = settings_of(call).precision;
    summary.elements = solver->elements;
    summary.unknowns = solver->unknowns;
    summary.axis = {solver->axis.start, solver->axis.dt, solver->steps_done - first};
    summary.blocks = solver->blocks;
    summary.figures = solver->figures();
    solver->require_stable();
  }

  Workers machine;
  runtime::Engine engine;
  std::unique_ptr<Solver> solver;
  runtime::LoopRecord loop;
  io::Summary summary;
};

mesh::GridIndex benchmark_grid(const Invocation& call, const std::string& workload) {
  const auto [option, parts] = size_option(call);
  const std::optional<std::string> text = call.text(option);
  if (!text)
    return workloads::repeated_grid(workload, workloads::default_size(workload).grid, parts);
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
  return workloads::repeated_grid(workload, grid.value_or(mesh::GridIndex{}), parts);
}

std::vector<double> state_after(Solver& solver, int steps) {
  while (solver.steps_done < steps) solver.submit_step();
  return solver.state();
}

/// The relative L2 difference from the same steps with the reference variants.
double reference_error(const Invocation& call, runtime::Engine engine, const WorkloadCase& input,
                       const std::vector<double>& state, int steps) {
  driver::require_correct_variants(engine);
  engine.selection = codelets::Selection(codelets::builtin_variants(), {"reference"});
  const std::vector<double> expected =
      state_after(*input.problem->set_up(engine, settings_of(call).precision), steps);
  std::vector<double> sums(2);
  for (std::size_t i = 0; i < state.size(); ++i) {
    sums[0] += (state[i] - expected[i]) * (state[i] - expected[i]);
    sums[1] += expected[i] * expected[i];
  }
  sums = call.world().sum(sums);
  if (sums[1] == 0)
    throw InputError("--set: the field is zero, which checks nothing; give it values");
  const double error = std::sqrt(sums[0] / sums[1]);
  require_agreement(error, engine.storage == Storage::fp16 ? 5e-3 : 1e-4);
  return error;
}

void write_recordings(const io::OutputFolder& output,
                      const std::vector<workloads::Recording>& recordings, waves::TimeAxis axis,
                      Precision precision) {
  axis.start += axis.dt / 2;
  if (!recordings.empty()) std::filesystem::create_directories(output.seismograms());
  for (const auto& [station, component, velocity] : recordings) {
    const std::string name =
        fmt::format("{}.{}X{}.semv", station, io::band_code(axis.dt), component);
    io::write_series(output.seismograms() / name, axis, velocity,
                     precision == Precision::fp32 ? 9 : 17);
  }
}

}  // namespace

void run_workload(const Invocation& call, io::Document document) {
  const WorkloadCase input = load_workload(call, std::move(document));
  const Storage storage = storage_for(call, input.workload);
  const io::RunLabel run{io::command_text("run", settings_of(call).precision, storage),
                         input.files.digest};
  const Output output(call, input.files.paths);
  // There are no checkpoints, so a resumed run is either done or starts afresh.
  call.world().on_root([&] {
    if (resumes(call) && std::filesystem::exists(output.folder().checkpoint()))
      refuse_to_resume(output.folder().checkpoint(), "another case");
  });
  const auto is_same_case = [&](const io::Path& resolved) {
    return io::read_text(resolved, io::max_case_bytes) == input.text;
  };
  if (output.holds_finished(run, is_same_case)) return;
  Session session(call, input, storage);
  session.run(call, input);

  const auto recordings = session.solver->recordings();
  const io::OutputFolder staged = output.stage();
  call.world().on_root([&] {
    io::write_text(staged.resolved_case(), input.text);
    write_recordings(staged, recordings, session.solver->axis, session.summary.precision);
  });
  if (input.writes_fields) write_fields(call.world(), staged.fields(), *session.solver);
  session.summary.run = run;
  finish(call, output, session.summary, session.loop);
}

void check_workload(const Invocation& call, io::Document document) {
  const WorkloadCase input = load_workload(call, std::move(document));
  const Session session(call, input, storage_for(call, input.workload));
  call.console.say(input.problem->origin + " is valid.\n" + session.description(input));
}

/// The first steps are not timed. They warm the workers up, and are checked.
void bench_workload(const Invocation& call, const std::string& workload) {
  constexpr int checked_steps = 3;
  const Storage storage = storage_for(call, workload);
  const int steps = call.number("steps", 1).value_or(workloads::default_size(workload).steps);
  const std::string text =
      workloads::benchmark_text(workload, {benchmark_grid(call, workload), steps});
  const WorkloadCase input =
      load_workload(call, io::parse_document(text, "the benchmark", call.all("set")));
  if (input.problem->time.steps == 0)
    throw InputError(
        fmt::format("--set time.duration: bench {} counts steps; give --steps", workload));
  input.problem->time.steps += checked_steps;
  const std::optional<Output> output = optional_output(call);

  Session session(call, input, storage);
  const std::vector<double> early = state_after(*session.solver, checked_steps);
  session.run(call, input);
  session.solver.reset();
  const double error = reference_error(call, session.engine, input, early, checked_steps);
  finish_benchmark(call, output, session.summary, session.loop, error);
}

void refuse_workload(io::Document& document, std::string_view command) {
  if (!document.names_workload()) return;
  document.root().refuse(fmt::format("{} is only for waves in 3D, not for {}; use starsem run",
                                     command, workloads::workload_of(document)));
}

}  // namespace starsem::cli
