#include "miniapp/cli/common.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "miniapp/cli/rehearsal.hpp"
#include "miniapp/io/files/build_info.hpp"
#include "miniapp/waves/input/case_file.hpp"
#include "miniapp/waves/input/checks.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {

Options case_options() {
  return {{"set", "KEY=VALUE", "override a key of the case, as in time.steps=100; repeatable"},
          precision_option,
          {"storage", "native|fp16", "how the arrays that tolerate it are stored (native)"}};
}

Options kernel_options() {
  return {{"memory", "SIZE", "for replay, per rank, such as 20G (most of what is free)"},
          {"kernel-every", "N", "add to the kernels at every N-th step only (1)"},
          {"anisotropic-kernels", nullptr, "give those of anisotropy for an isotropic model too"}};
}

waves::AdjointOptions kernel_settings(const Invocation& call) {
  return {.memory = call.bytes("memory"),
          .stride = call.number("kernel-every", 1).value_or(1),
          .wants_anisotropy = call.has("anisotropic-kernels")};
}

Options device_options() {
  return {{"cpus", "N", "CPU workers per rank (its share of the cores, if it has no GPU)"},
          {"gpus", "N", "GPUs per rank (its share of them, unless --cpus is given)"},
          {"plugin", "FILE.so", "load more variants; repeatable"}};
}

Options task_options() {
  return {
      {"blocks", "N", "blocks in the whole mesh (chosen from the workers)"},
      {"codelet", "[OP=]VARIANT", "the variant of one operation or of all, or 'auto'; repeatable"},
      {"quiet", nullptr, "show no progress"}};
}

Options scheduling_options() {
  return {{"placement", "pinned|dynamic", "whether blocks may move between workers"},
          {"sched", "NAME", "the StarPU policy that moves them, such as eager, lws or dmdas"},
          {"unfused", nullptr, "make every task one of StarPU's, for the policy to place"},
          {"messages", "starpu|direct", "whether StarPU-MPI moves the halos (direct with GPUs)"},
          {"shots-at-once", "N", "how many shots run side by side (enough to fill a GPU)"},
          {"deterministic", nullptr, "the same bits for the same --blocks and kind of device"}};
}

/// The variant half2 implies its storage.
Settings settings_of(const Invocation& call) {
  const auto storage = static_cast<Storage>(call.choice("storage", {"native", "fp16"}));
  const bool has_half2 = std::ranges::any_of(call.all("codelet"), [](const std::string& choice) {
    return choice == "half2" || choice.ends_with("=half2");
  });
  if (has_half2 && storage == Storage::native && call.has("storage"))
    throw InputError("--codelet half2 computes on halves; leave out --storage native");
  const auto placement = static_cast<Placement>(call.choice("placement", {"pinned", "dynamic"}));
  const auto messages = static_cast<Messages>(call.choice("messages", {"starpu", "direct"}));
  return {.cpus = call.number("cpus", 0),
          .gpus = call.number("gpus", 0),
          .blocks = call.number("blocks", 1),
          .sched = call.text("sched"),
          .placement = call.has("placement") ? std::optional(placement) : std::nullopt,
          .plugins = call.all("plugin"),
          .codelets = call.all("codelet"),
          .precision = static_cast<Precision>(call.choice("precision", {"fp32", "fp64"})),
          .deterministic = call.has("deterministic"),
          .quiet = call.has("quiet"),
          .storage = has_half2 ? Storage::fp16 : storage,
          .unfused = call.has("unfused"),
          .messages = call.has("messages") ? std::optional(messages) : std::nullopt};
}

std::optional<mesh::GridIndex> grid_option(const Invocation& call, const std::string& option) {
  const std::optional<std::string> text = call.text(option);
  if (!text) return std::nullopt;
  std::istringstream words(*text);
  std::array<int, 3> counts{};
  std::array<unsigned char, 2> signs{};
  words >> counts[0] >> signs[0] >> counts[1] >> signs[1] >> counts[2];
  if (words.fail() || !words.eof() || std::tolower(signs[0]) != 'x' || signs[1] != signs[0] ||
      std::ranges::min(counts) < 1 || std::ranges::max(counts) > io::max_elements_per_axis) {
    throw InputError(fmt::format("--{} {}: give three counts from 1 to {}, as in 64x64x64", option,
                                 *text, io::max_elements_per_axis));
  }
  return mesh::GridIndex{counts[0], counts[1], counts[2]};
}

SizeOption size_option(const Invocation& call) {
  const std::optional<runtime::Rehearsal> rehearsal = rehearsal_of(call);
  const int ranks = rehearsal ? rehearsal->ranks : call.world().size();
  const int times = call.number("enlarge", 1, std::numeric_limits<int>::max() / ranks).value_or(1);
  if (!call.has("elements-per-rank")) return {"elements", times};
  if (call.has("elements")) throw InputError("give --elements or --elements-per-rank, not both");
  return {"elements-per-rank", times * ranks};
}

io::Document load_document(const Invocation& call) {
  io::Document document;
  call.world().together([&] {
    const std::optional<std::string> file = call.argument();
    document =
        file ? io::read_document(*file, call.all("set"))
             : io::parse_document(io::builtin_case_text(), "the built-in case", call.all("set"));
  });
  return document;
}

waves::WaveWorkload load_waves(const Invocation& call, io::Document document) {
  io::Case input = io::read_case(std::move(document), &call.world());
  io::require_resolved(input);
  waves::WaveWorkload workload(std::move(input), settings_of(call).storage);
  workload.warn = [&call](const std::string& warning) { call.console.warn(warning); };
  workload.shots_at_once = call.number("shots-at-once", 1);
  std::ranges::for_each(workload.input.warnings, workload.warn);
  return workload;
}

std::unique_ptr<workloads::Workload> load_workload(const Invocation& call, io::Document document) {
  std::unique_ptr<workloads::Workload> workload;
  call.world().together([&] { workload = workloads::read_workload(std::move(document)); });
  for (const char* option : {"memory", "kernel-every", "anisotropic-kernels", "ranks", "rehearse",
                             "shots", "shots-at-once"}) {
    if (!call.has(option)) continue;
    throw InputError(fmt::format("--{} is only for waves in 3D, not for {}; leave it out", option,
                                 workload->name));
  }
  if (settings_of(call).storage == Storage::fp16 &&
      !workloads::type_named(workload->name).stores_halves) {
    throw InputError(fmt::format("{}: {} stores nothing in halves; leave it out",
                                 call.has("storage") ? "--storage fp16" : "--codelet half2",
                                 workload->name));
  }
  return workload;
}

Workers::Workers(const Invocation& call, std::optional<int> most_cpus)
    : Machine(call.world(), settings_of(call), most_cpus, rehearsal_of(call)) {
  const std::string& warning = engine().runtime.launch_warning();
  if (!warning.empty()) call.console.warn(warning);
  engine().graph().traces_loops = call.has("trace");
  engine().runtime.meters_energy = true;
  if (call.has("dry-run")) throw DryRunEnded();
}

}  // namespace starsem::cli
