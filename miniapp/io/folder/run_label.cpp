#include "miniapp/io/folder/run_label.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "codelets/registry/selection.hpp"

namespace starsem::io {

/// A summary without the label's keys has others that tell as much, but for the input files.
std::optional<RunLabel> read_run_label(const Path& file) {
  try {
    const auto json = nlohmann::json::parse(std::ifstream(file));
    if (!json.contains("ns_per_element_step")) return std::nullopt;
    const std::string command =
        command_text(json.contains("kernels") ? "adjoint" : "run",
                     json.at("precision") == "fp64" ? Precision::fp64 : Precision::fp32,
                     json.at("storage") == "fp16" ? Storage::fp16 : Storage::native);
    return RunLabel{json.value("command", command), json.value("input_digest", std::int64_t{0})};
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

std::string command_text(std::string_view command, Precision precision, Storage storage) {
  return fmt::format("{} in {}{}", command, codelets::to_string(precision),
                     storage == Storage::fp16 ? " with --storage fp16" : "");
}

}  // namespace starsem::io
