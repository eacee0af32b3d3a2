#include "miniapp/io/scores.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace starsem::io {
namespace {

constexpr int scores_format = 1;

const char* verdict(const compare::Score& score) {
  if (score.is_correct()) return "ok";
  return score.error <= score.tolerance() ? "NOT DETERMINISTIC" : "WRONG";
}

}  // namespace

std::string scores_table(const std::vector<DeviceScores>& devices) {
  std::string text;
  for (const auto& [device, name, elements, copy_bandwidth, scores] : devices) {
    text += fmt::format("{}{}: {} elements, copy bandwidth {:.1f} GB/s\n", text.empty() ? "" : "\n",
                        name, elements, 1e-9 * copy_bandwidth);
    text += fmt::format("{:<26}{:<14}{:>9}{:>11}{:>12}{:>9}{:>9}  result\n", "operation", "variant",
                        "error", "us", "ns/element", "GB/s", "of copy");
    for (const compare::Score& score : scores) {
      const double bandwidth = score.bytes / score.seconds;
      text += fmt::format("{:<26}{:<14}{:>9.1e}{:>11.1f}{:>12.2f}{:>9.1f}{:>8.0f}%  {}\n",
                          score.variant->operation, score.variant->name, score.error,
                          1e6 * score.seconds, 1e9 * score.seconds / static_cast<double>(elements),
                          1e-9 * bandwidth, 100 * bandwidth / copy_bandwidth, verdict(score));
    }
  }
  return text;
}

std::string scores_json(const std::vector<DeviceScores>& devices, int degree, Precision precision) {
  nlohmann::ordered_json json{
      {"format", scores_format}, {"degree", degree}, {"precision", codelets::to_string(precision)}};
  for (const auto& [device, name, elements, copy_bandwidth, scores] : devices) {
    const char* kind = runtime::device_kind_name(device);
    json["devices"][kind] = {
        {"name", name}, {"elements", elements}, {"copy_gb_per_second", 1e-9 * copy_bandwidth}};
    for (const compare::Score& score : scores) {
      json["results"].push_back({{"operation", score.variant->operation},
                                 {"variant", score.variant->name},
                                 {"device", kind},
                                 {"correct", score.is_correct()},
                                 {"error", score.error},
                                 {"tolerance", score.tolerance()},
                                 {"repeats", score.repeats},
                                 {"seconds", score.seconds},
                                 {"gb_per_second", 1e-9 * score.bytes / score.seconds},
                                 {"share_of_copy", score.bytes / score.seconds / copy_bandwidth}});
    }
  }
  return json.dump(2) + "\n";
}

}  // namespace starsem::io
