#include "miniapp/io/files/task_trace.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace starsem::io {
namespace {

using runtime::TraceEvent;
using Json = nlohmann::ordered_json;

constexpr int trace_format = 1;

Json details_of(const TraceEvent& event) {
  Json details = Json::object();
  if (event.step >= 0) details["step"] = event.step;
  if (event.block >= 0) details["block"] = event.block;
  if (event.bytes > 0) details["bytes"] = event.bytes;
  if (!event.variant.empty()) details["variant"] = event.variant;
  return details;
}

/// A rank is a process, and each of its workers and links a thread. Times are whole nanoseconds,
/// in microseconds, so that rounding makes no two events of a lane overlap.
std::string timeline_of(int rank, const std::vector<TraceEvent>& events) {
  const auto title = [&](std::string_view what, int lane, const std::string& name) {
    return Json{
        {"ph", "M"}, {"name", what}, {"pid", rank + 1}, {"tid", lane}, {"args", {{"name", name}}}}
        .dump();
  };
  std::string text = title("process_name", 0, fmt::format("rank {}", rank));
  std::map<std::string, int> lanes;
  for (const TraceEvent& event : events) {
    const auto [lane, is_new] =
        lanes.try_emplace(event.lane, 1000 * (rank + 1) + std::ssize(lanes));
    if (is_new) text += ",\n" + title("thread_name", lane->second, event.lane);
    const double start = std::ceil(1e9 * event.start) + 1;
    const Json entry{{"ph", "X"},
                     {"name", event.name},
                     {"cat", event.kind == TraceEvent::Kind::task ? "task" : "transfer"},
                     {"pid", rank + 1},
                     {"tid", lane->second},
                     {"ts", start / 1000},
                     {"dur", std::max(0.0, std::floor(1e9 * event.end) - start) / 1000},
                     {"args", details_of(event)}};
    text += ",\n" + entry.dump();
  }
  return text;
}

/// A step has one message each way between two ranks, so a pair of ranks names it.
std::string graph_of(int rank, const std::vector<TraceEvent>& events, std::int64_t step) {
  const auto node = [&](std::size_t e) {
    const TraceEvent& event = events[e];
    if (event.kind == TraceEvent::Kind::task) return fmt::format("task_{}_{}", rank, e);
    const bool sends = event.kind == TraceEvent::Kind::send;
    return fmt::format("{}_{}_{}", event.name, sends ? rank : event.peer,
                       sends ? event.peer : rank);
  };
  std::string text = fmt::format("subgraph cluster_{0} {{\nlabel=\"rank {0}\"\n", rank);
  std::string messages;
  for (std::size_t e = 0; e < events.size(); ++e) {
    const TraceEvent& event = events[e];
    if (event.step != step) continue;
    const std::string block = event.block >= 0 ? fmt::format("block {}, ", event.block) : "";
    const std::string label =
        event.kind == TraceEvent::Kind::task
            ? fmt::format("{} ({})\n{}{:.1f} us\n{}", event.name, event.variant, block,
                          1e6 * (event.end - event.start), event.lane)
            : fmt::format("{}\n{} bytes", event.lane, event.bytes);
    text += fmt::format("{} [label={}]\n", node(e), Json(label).dump());
    for (const std::size_t before : event.after) {
      if (events[before].step == step) text += fmt::format("{} -> {}\n", node(before), node(e));
    }
    if (event.kind == TraceEvent::Kind::send) {
      messages += fmt::format("send_{0}_{1} -> receive_{0}_{1} [style=dashed]\n", rank, event.peer);
    }
  }
  return text + "}\n" + messages;
}

}  // namespace

void write_trace(const OutputFolder& folder, const runtime::World& world,
                 const runtime::TraceRecord& trace) {
  const std::int64_t step = world.min(std::vector{trace.whole_steps})[0] - 1;
  world.on_root([&] {
    write_text(folder.timeline(),
               fmt::format("{{\"format\": {}, \"traceEvents\": [\n", trace_format));
    write_text(folder.task_graph(), fmt::format("digraph step_{} {{\nnode [shape=box]\n", step));
  });
  world.in_turn([&] {
    const bool is_last = world.rank() == world.size() - 1;
    write_text(folder.timeline(),
               timeline_of(world.rank(), trace.events) + (is_last ? "\n]}\n" : ",\n"),
               std::ios::app);
    write_text(folder.task_graph(),
               graph_of(world.rank(), trace.events, step) + (is_last ? "}\n" : ""), std::ios::app);
  });
}

}  // namespace starsem::io
