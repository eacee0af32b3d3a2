// starsem bench --suite.
#include "miniapp/waves/checks/suite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "miniapp/cli/commands/timing.hpp"
#include "miniapp/io/files/spelling.hpp"
#include "miniapp/workloads/suite_table.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

using waves::SuiteRow;

void refuse_what_rows_choose(const Invocation& call) {
  if (const auto workload = call.argument())
    throw InputError(fmt::format("--suite takes no workload; give --rows {}", *workload));
  for (const char* option : {"set", "precision", "storage", "deterministic", "kernel-every",
                             "anisotropic-kernels", "trace", "rehearse", "latency", "bandwidth"}) {
    if (call.has(option))
      throw InputError(fmt::format("--{} does not go with --suite; leave one out", option));
  }
}

std::vector<SuiteRow> chosen_rows(const Invocation& call) {
  std::vector<SuiteRow> rows = waves::suite_rows();
  std::vector<std::string_view> names(rows.size());
  std::ranges::transform(rows, names.begin(), &SuiteRow::name);
  std::set<std::string, std::less<>> chosen{std::string(names[0])};
  for (const std::string& list : call.all("rows")) {
    std::istringstream words(list);
    for (std::string name; std::getline(words, name, ','); chosen.insert(name)) {
      if (std::ranges::count(names, name) == 0)
        throw InputError(
            fmt::format("--rows: '{}' is not a row; {}", name, io::suggestion(name, names)));
    }
  }
  if (call.has("rows"))
    std::erase_if(rows, [&](const SuiteRow& row) { return !chosen.contains(row.name); });
  return rows;
}

std::optional<mesh::GridIndex> given_grid(const Invocation& call) {
  const char* option = size_option(call).name;
  const std::optional<mesh::GridIndex> grid = grid_option(call, option);
  if (!grid || std::ranges::min(*grid) >= waves::least_suite_side) return grid;
  throw InputError(fmt::format("--{} {}: the suite needs {} or more along each axis", option,
                               call.text(option).value_or(""), waves::least_suite_side));
}

class Suite {
 public:
  explicit Suite(const Invocation& call) : call_(call) {
    const bool has_gpus = call.world().max(machine_.engine().uses(Device::gpu) ? 1 : 0) > 0;
    const mesh::GlobalId side = has_gpus ? 64 : 16;
    size_ = {mesh::repeated(grid_.value_or(mesh::GridIndex{side, side, side}), parts_),
             steps_.value_or(has_gpus ? 500 : 40)};
  }

  void run() {
    // Workers of two kinds cannot give the same bits.
    if (call_.world().max(machine_.engine().is_mixed() ? 1 : 0) > 0)
      std::erase_if(rows_, [](const SuiteRow& row) { return row.is_deterministic; });
    call_.console.say(fmt::format("On {}\n{}",
                                  fmt::join(machine_.engine().runtime.device_names(), ", "),
                                  workloads::suite_heading()));
    int failures = 0;
    for (const SuiteRow& row : rows_) {
      workloads::SuiteResult& result = results_.emplace_back(
          workloads::SuiteResult{.name = std::string(row.name), .degree = row.degree});
      try {
        measure(row, result);
      } catch (const NumericalError& error) {
        if (!results_[0].summary) throw;
        result.failure = error.what();
      } catch (const InputError& error) {
        if (!results_[0].summary) throw;
        result.failure = error.what();
      }
      failures += result.failure.empty() ? 0 : 1;
      call_.console.say(workloads::suite_line(results_));
    }
    const io::OutputFolder staged = output_.stage();
    call_.world().on_root([&] { io::write_text(staged.suite(), workloads::suite_json(results_)); });
    if (const auto& first = results_[0].summary) output_.publish(*first, {});
    call_.console.say("The table is in " + output_.folder().suite().string() + "\n");
    if (failures > 0) throw NumericalError(fmt::format("{} of the rows failed", failures));
  }

 private:
  runtime::Engine engine_for(const SuiteRow& row) const {
    runtime::Engine engine = machine_.engine();
    const std::vector<std::string> choices = call_.all("codelet");
    engine.selection = row.is_deterministic ? codelets::Selection(machine_.contest().variants, {},
                                                                  /*deterministic=*/true)
                                            : engine.selection.afresh().excusing(choices);
    engine.storage = row.storage;
    engine.shows_progress = false;
    return engine;
  }

  void measure(const SuiteRow& row, workloads::SuiteResult& result) const {
    const runtime::Clock::time_point start = runtime::Clock::now();
    const runtime::Engine engine = engine_for(row);
    const waves::WaveWorkload workload =
        wave_benchmark(call_, row.benchmark, row.case_of(size_), row.storage);
    // What is left there after a failure goes with the staged results.
    const io::OutputFolder scratch{output_.stage().root / "row"};
    call_.world().on_root([&] { std::filesystem::create_directories(scratch.root); });
    const WaveTiming timing =
        time_waves(call_, engine, workload, row.precision,
                   row.writes_results ? std::optional(scratch) : std::nullopt);
    call_.world().on_root([&] { std::filesystem::remove_all(scratch.root); });
    workloads::Summary& summary = result.summary.emplace(timing.outcome.summary);
    result.seconds_outside_loop =
        call_.world().max(std::chrono::duration<double>(timing.end - start).count()) -
        summary.loop_seconds;
    summary.check_error = timing.check();
  }

  const Invocation& call_;
  std::vector<SuiteRow> rows_ = chosen_rows(call_);
  std::optional<mesh::GridIndex> grid_ = given_grid(call_);
  int parts_ = size_option(call_).parts;
  std::optional<int> steps_ = call_.number("steps", 1, io::max_steps / 4);
  Output output_{call_};
  Workers machine_{call_};
  waves::SuiteSize size_{};
  std::vector<workloads::SuiteResult> results_;
};

}  // namespace

void run_suite(const Invocation& call) {
  refuse_what_rows_choose(call);
  Suite(call).run();
}

}  // namespace starsem::cli
