#include "miniapp/workloads/suite_table.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace starsem::workloads {
namespace {

constexpr int suite_format = 1;
constexpr const char* suite_columns = "{:<17}{:>9}{:>7}{:>11}{:>8}{:>8}{:>7}{:>11}  {}\n";

/// What a row lacks is left out.
nlohmann::ordered_json figures_of(const SuiteResult& row, const SuiteResult& first) {
  nlohmann::ordered_json json{{"name", row.name}, {"passed", row.failure.empty()}};
  if (!row.failure.empty()) json["failure"] = row.failure;
  if (!row.summary) return json;
  const Summary& summary = *row.summary;
  json["elements"] = summary.elements;
  json["degree"] = row.degree;
  json["steps"] = summary.axis.steps;
  json["ns_per_element_step"] = summary.ns_per_element_step();
  if (first.summary) {
    json["ratio"] = summary.ns_per_element_step() / first.summary->ns_per_element_step() *
                    std::pow(1.0 * first.degree / row.degree, 3);
  }
  for (const auto& [name, value] : summary.figures) json[name] = value;
  json["loop_seconds"] = summary.loop_seconds;
  json["seconds_outside_loop"] = row.seconds_outside_loop;
  if (summary.check_error) json["check_error"] = *summary.check_error;
  json["tasks"] = nlohmann::ordered_json::parse(summary_json(summary))["tasks"];
  return json;
}

}  // namespace

std::string suite_heading() {
  return fmt::format(suite_columns, "row", "elements", "steps", "ns/el/step", "ratio", "bytes",
                     "GB/s", "outside, s", "check");
}

std::string suite_line(std::span<const SuiteResult> rows) {
  const SuiteResult& row = rows.back();
  const nlohmann::ordered_json json = figures_of(row, rows.front());
  const auto figure = [&](const char* key, int decimals) {
    return json.contains(key) ? fmt::format("{:.{}f}", json[key].get<double>(), decimals) : "-";
  };
  return fmt::format(suite_columns, row.name, figure("elements", 0), figure("steps", 0),
                     figure("ns_per_element_step", 2), figure("ratio", 2),
                     figure("bytes_per_element_step", 0), figure("gigabytes_per_second", 0),
                     figure("seconds_outside_loop", 1),
                     row.failure.empty() ? "ok" : "FAILED: " + row.failure);
}

std::string suite_json(std::span<const SuiteResult> rows) {
  nlohmann::ordered_json json{{"format", suite_format}};
  if (const std::optional<Summary>& first = rows.front().summary) {
    const auto summary = nlohmann::ordered_json::parse(summary_json(*first));
    for (const char* key : {"version", "date", "ranks", "workers", "devices"})
      json[key] = summary[key];
  }
  for (const SuiteResult& row : rows) json["rows"].push_back(figures_of(row, rows.front()));
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

}  // namespace starsem::workloads
