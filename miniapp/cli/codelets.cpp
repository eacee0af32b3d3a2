#include <fmt/format.h>

#include <tuple>

#include "codelets/builtin.hpp"
#include "miniapp/cli/commands.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {

void list_codelets(Invocation& call) {
  if (!call.parse({})) return;
  if (const auto& word = call.argument()) throw InputError("'" + *word + "' is one word too many");

  using Row = std::tuple<std::string, std::string, Device, int, int, bool>;
  std::map<Row, std::vector<std::string_view>> precisions;
  for (const Variant& v : codelets::builtin_variants().variants()) {
    precisions[{v.operation, v.name, v.device, v.lowest_degree, v.highest_degree, v.deterministic}]
        .emplace_back(codelets::to_string(v.precision));
  }
  constexpr const char* line = "{:<17}{:<12}{:<8}{:<9}{:<12}{}\n";
  std::string text =
      fmt::format(line, "operation", "variant", "device", "degrees", "precisions", "deterministic");
  for (const auto& [row, names] : precisions) {
    const auto& [operation, name, device, lowest, highest, deterministic] = row;
    text += fmt::format(
        line, operation, name, runtime::device_kind_name(device),
        lowest == highest ? fmt::to_string(lowest) : fmt::format("{}-{}", lowest, highest),
        fmt::to_string(fmt::join(names, " ")), deterministic ? "yes" : "no");
  }
  call.console.say(text);
}

}  // namespace starsem::cli
