#include "miniapp/cli/common.hpp"

#include <fmt/format.h>

#include "codelets/builtin.hpp"
#include "miniapp/io/build_info.hpp"
#include "miniapp/io/case_file.hpp"
#include "miniapp/waves/stability.hpp"

namespace starsem::cli {
namespace {

/// Refuses a mesh that is too large before any of it is built.
const waves::Problem& fitting_problem(const runtime::Engine& engine, const io::Case& input,
                                      Precision precision, waves::RunKind kind) {
  waves::require_memory(engine, input.problem, precision, kind, input.time.steps);
  return input.problem;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

Options case_options() {
  return {{"set", "KEY=VALUE", "override a key of the case, as in time.steps=100; repeatable"},
          {"precision", "fp32|fp64", "the arithmetic (fp32)"}};
}

Options output_options() {
  return {{"output", "DIR", "the folder for the results (output)"},
          {"overwrite", nullptr, "replace the results that it holds"}};
}

Options worker_options() {
  return {{"cpus", "N", "CPU workers per rank (its share of the cores, if it has no GPU)"},
          {"gpus", "N", "GPUs per rank (its share of them, unless --cpus is given)"},
          {"blocks", "N", "blocks in the whole mesh (one per worker)"},
          {"codelet", "[OP=]VARIANT", "the variant of one operation, or of all; repeatable"},
          {"quiet", nullptr, "show no progress"}};
}

io::Case load_case(const Invocation& call) {
  io::Case input;
  call.world().together([&] {
    const std::optional<std::string>& file = call.argument();
    input = file ? io::read_case(*file, call.all("set"))
                 : io::parse_case(io::builtin_case_text(), "the built-in case", call.all("set"));
  });
  for (const std::string& warning : input.warnings) call.console.warn(warning);
  return input;
}

io::OutputFolder claim_output(const Invocation& call) {
  io::OutputFolder folder{call.text("output").value_or("output")};
  call.world().on_root([&] { folder.claim(call.has("overwrite")); });
  return folder;
}

Machine::Machine(const Invocation& call, bool both_kinds)
    : selection_(codelets::builtin_variants(), call.all("codelet")),
      runtime_(call.world(), {.cpus = call.number("cpus", 0),
                              .gpus = call.number("gpus", 0),
                              .both_kinds = both_kinds}),
      engine_{runtime_, selection_, runtime_.workers(), call.number("blocks", 1),
              !call.has("quiet")} {
  if (!runtime_.launch_warning().empty()) call.console.warn(runtime_.launch_warning());
}

template <class Real>
Simulation<Real>::Simulation(const runtime::Engine& engine, const io::Case& input,
                             waves::RunKind kind)
    : solid(engine, fitting_problem(engine, input, precision_of<Real>, kind)),
      stability_limit(waves::stability_limit(solid)),
      axis(io::time_axis(input, stability_limit)) {
  waves::require_trace_memory(engine, input.problem, kind, axis.steps);
}

template <class Real>
void Simulation<Real>::announce(const Invocation& call) const {
  if (call.has("quiet")) return;
  const waves::Subdomain& subdomain = solid.subdomain();
  call.console.say(fmt::format(
      "{} in {}, {} of {} s\nOn {} of {}: {}\n",
      counted(subdomain.problem.mesh->element_count(), "element"),
      counted(subdomain.dealing.blocks, "block"), counted(axis.steps, "step"), axis.dt,
      counted(call.world().size(), "rank"), counted(std::ssize(solid.engine().workers), "worker"),
      fmt::join(solid.engine().runtime.device_names(), ", ")));
}

template <class Real>
io::Summary Simulation<Real>::summarise(const Invocation& call, std::string workload,
                                        const runtime::LoopRecord& loop) const {
  return io::summarise(std::move(workload), solid.subdomain(), precision_of<Real>, axis, loop,
                       call.start);
}

template struct Simulation<float>;
template struct Simulation<double>;

}  // namespace starsem::cli
