#include "miniapp/cli/common.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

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
          {"deterministic", nullptr, "the same bits for the same --blocks and kind of device"}};
}

Settings settings_of(const Invocation& call) {
  const auto placement = static_cast<Placement>(call.choice("placement", {"pinned", "dynamic"}));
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
          .storage = static_cast<Storage>(call.choice("storage", {"native", "fp16"}))};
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
  const int times =
      call.number("enlarge", 1, std::numeric_limits<int>::max() / call.world().size()).value_or(1);
  if (!call.has("elements-per-rank")) return {"elements", times};
  if (call.has("elements")) throw InputError("give --elements or --elements-per-rank, not both");
  return {"elements-per-rank", times * call.world().size()};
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

io::Case load_case(const Invocation& call, io::Document document) {
  io::Case input;
  call.world().together([&] { input = io::read_case(std::move(document)); });
  io::require_resolved(input);
  driver::note_idle_storage(input, settings_of(call).storage);
  for (const std::string& warning : input.warnings) call.console.warn(warning);
  return input;
}

void warn_of_times(const Invocation& call, const io::Case& input, const waves::TimeAxis& axis) {
  for (const std::string& warning : io::check_times(input, axis)) call.console.warn(warning);
}

Workers::Workers(const Invocation& call, std::optional<int> most_cpus)
    : Machine(call.world(), settings_of(call), most_cpus) {
  const std::string& warning = engine().runtime.launch_warning();
  if (!warning.empty()) call.console.warn(warning);
  engine().graph().traces_loops = call.has("trace");
}

}  // namespace starsem::cli
