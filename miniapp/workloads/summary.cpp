#include "miniapp/workloads/summary.hpp"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ctime>
#include <map>
#include <set>

#include "codelets/registry/selection.hpp"
#include "miniapp/io/files/build_info.hpp"
#include "miniapp/runtime/machine/share.hpp"
#include "miniapp/runtime/record/software.hpp"
#include "starsem/error.hpp"

namespace starsem::workloads {
namespace {

using Json = nlohmann::ordered_json;

constexpr int summary_format = 1;

Json json_of(const runtime::TaskTotals& totals) {
  return {{"variant", totals.variant}, {"count", totals.count}, {"seconds", totals.seconds}};
}

Json json_of(const runtime::TaskTable& tasks) {
  Json table = Json::object();
  for (const auto& [name, by_device] : tasks) {
    const auto& [cpu, gpu] = by_device;
    table[name] = json_of({gpu.count > 0 ? gpu.variant : cpu.variant, cpu.count + gpu.count,
                           cpu.seconds + gpu.seconds});
    for (const Device device : {Device::cpu, Device::gpu}) {
      if (by_device[device].count == 0) continue;
      table[name]["by_device"][runtime::device_kind_name(device)] = json_of(by_device[device]);
    }
  }
  return table;
}

/// Workers that have no blocks do not count.
Balance balance_of(const runtime::Engine& engine, const runtime::LoopRecord& loop, double seconds) {
  const auto workers = static_cast<double>(engine.homes());
  double busy = 0;
  for (const auto& [name, by_device] : loop.tasks)
    busy += by_device[engine.workers[0].device].seconds;
  const double compute = std::min(seconds, busy / workers);
  // A rank that ends early waits for the others.
  const double wait =
      std::min(seconds - compute,
               seconds - loop.seconds +
                   loop.traffic.wait_seconds / static_cast<double>(engine.workers.size()));
  return {compute, wait, seconds - compute - wait, loop.traffic.messages, loop.traffic.bytes};
}

Json json_of(const Balance& own, std::size_t rank) {
  return {{"rank", rank},
          {"compute_seconds", own.compute},
          {"message_wait_seconds", own.message_wait},
          {"overhead_seconds", own.overhead},
          {"messages", own.messages},
          {"message_bytes", own.message_bytes}};
}

Json json_of(const RehearsalSummary& play) {
  return {{"ranks", play.ranks},
          {"rank", play.rank},
          {"latency_seconds", play.latency},
          {"bandwidth", play.bandwidth ? Json(*play.bandwidth) : Json()},
          {"case_steps", play.case_steps}};
}

void add_rank(Summary& summary, const Json& rank) {
  const Json& own = rank["balance"];
  summary.balance.push_back({own["compute_seconds"], own["message_wait_seconds"],
                             own["overhead_seconds"], own["messages"], own["message_bytes"]});
  for (const std::string name : rank["devices"]) {
    if (std::ranges::count(summary.devices, name) == 0) summary.devices.push_back(name);
  }
  for (const auto& [name, task] : rank["tasks"].items()) {
    for (const auto& [key, part] : task["by_device"].items()) {
      runtime::TaskTotals& totals = summary.tasks[name][key == "cpu" ? Device::cpu : Device::gpu];
      totals.variant = part["variant"];
      totals.count += part["count"].get<std::int64_t>();
      totals.seconds += part["seconds"].get<double>();
    }
  }
}

Json energy_json(const runtime::LoopRecord& loop, Device device) {
  Json counters = Json::object();
  for (const runtime::EnergyUse& use : loop.energy) {
    if (use.device == device) counters[use.counter] = use.joules ? Json(*use.joules) : Json();
  }
  return counters;
}

/// Ranks that share a socket or a card read the same counter, which counts once.
std::optional<double> total_joules(const std::vector<Json>& ranks, const char* key) {
  std::map<std::pair<std::string, std::string>, double> of_counter;
  for (const Json& rank : ranks) {
    if (rank[key].empty()) return std::nullopt;
    for (const auto& [counter, joules] : rank[key].items()) {
      if (joules.is_null()) return std::nullopt;
      of_counter.try_emplace({rank["host"].get<std::string>(), counter}, joules.get<double>());
    }
  }
  double total = 0;
  for (const auto& [counter, joules] : of_counter) total += joules;
  return total;
}

void add_provenance(Json& json, const Summary& summary) {
  const io::Build build = io::build();
  json["date"] = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
  for (const auto& [key, text] : {std::pair{"commit", build.commit},
                                  {"compiler", build.compiler},
                                  {"flags", build.flags},
                                  {"gpu_compiler", build.gpu_compiler},
                                  {"gpu_flags", build.gpu_flags}}) {
    if (!text.empty()) json["build"][key] = text;
  }
  for (const auto& [name, version] : runtime::library_versions()) json["libraries"][name] = version;
  json["modules"] = runtime::loaded_modules();
  json["hosts"] = summary.hosts;
}

/// The environment's text need not be UTF-8.
std::string text_of(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void add_adjoint(Json& json, const AdjointSummary& adjoint) {
  for (const auto& [name, integral, norm] : adjoint.kernels)
    json["kernels"][name] = {{"integral", integral}, {"norm", norm}};
  json["misfit"] = adjoint.misfit;
  for (const auto& [name, misfit] : adjoint.shot_misfits) json["shot_misfits"][name] = misfit;
  json["replay"] = {{"memory_bytes", adjoint.bytes},
                    {"checkpoints", adjoint.checkpoints},
                    {"snapshots", adjoint.snapshots},
                    {"forward_steps", adjoint.forward_steps}};
}

}  // namespace

double Summary::ns_per_element_step() const {
  return 1e9 * loop_seconds / static_cast<double>(elements) /
         static_cast<double>(axis.steps - resumed_after);
}

double Summary::gdof_per_second() const {
  return 1e-9 * unknowns * static_cast<double>(axis.steps - resumed_after) / loop_seconds;
}

Summary summarise(const runtime::Engine& engine, const runtime::LoopRecord& loop,
                  runtime::Clock::time_point program_start) {
  const runtime::World& world = engine.world();
  Summary summary;
  summary.storage = engine.storage;
  summary.ranks = engine.ranks();
  if (const auto& play = engine.runtime.rehearsal()) summary.rehearsal = {*play};
  if (const runtime::Post* post = engine.runtime.post())
    summary.messages = post->is_direct() ? Messages::direct : Messages::starpu;
  summary.is_fused = engine.graph().fuses;
  summary.policy = engine.runtime.policy();
  summary.deterministic = engine.selection.is_deterministic();
  summary.setup_seconds =
      world.max(std::chrono::duration<double>(loop.start - program_start).count());
  summary.loop_seconds = world.max(loop.seconds);
  const runtime::PerDevice<std::size_t> memory{runtime::peak_host_memory(), loop.gpu_memory};
  for (const Device device : {Device::cpu, Device::gpu}) {
    const auto workers = std::ranges::count(engine.workers, device, &runtime::Worker::device);
    summary.workers[device] = static_cast<int>(world.sum(static_cast<double>(workers)));
    summary.peak_memory[device] =
        static_cast<std::size_t>(world.max(static_cast<double>(memory[device])));
  }
  const Json own{{"devices", engine.runtime.device_names()},
                 {"tasks", json_of(loop.tasks)},
                 {"balance", json_of(balance_of(engine, loop, summary.loop_seconds), world.rank())},
                 {"host", runtime::host_name()},
                 {"host_joules", energy_json(loop, Device::cpu)},
                 {"gpu_joules", energy_json(loop, Device::gpu)}};
  std::vector<Json> ranks;
  std::set<std::string> hosts;
  for (const std::string& text : world.gather(text_of(own, -1))) {
    const Json& rank = ranks.emplace_back(Json::parse(text));
    add_rank(summary, rank);
    hosts.insert(rank["host"].get<std::string>());
  }
  summary.hosts.assign(hosts.begin(), hosts.end());
  summary.joules = {total_joules(ranks, "host_joules"), total_joules(ranks, "gpu_joules")};
  return summary;
}

std::string summary_json(const Summary& summary) {
  Json json{{"format", summary_format},
            {"version", io::version()},
            {"workload", summary.workload},
            {"precision", codelets::to_string(summary.precision)},
            {"storage", summary.storage == Storage::fp16 ? "fp16" : "native"},
            {"elements", summary.elements},
            {"steps", summary.axis.steps},
            {"resumed_after", summary.resumed_after},
            {"dt", summary.axis.dt},
            {"ranks", summary.ranks},
            {"blocks", summary.blocks},
            {"workers", {{"cpu", summary.workers.cpu}, {"cuda", 0}, {"hip", 0}}},
            {"devices", summary.devices},
            {"placement", summary.policy ? "dynamic" : "pinned"},
            {"sched", summary.policy ? Json(*summary.policy) : Json()},
            {"fused", summary.is_fused},
            {"deterministic", summary.deterministic},
            {"setup_seconds", summary.setup_seconds},
            {"loop_seconds", summary.loop_seconds},
            {"ns_per_element_step", summary.ns_per_element_step()},
            {"gdof_per_second", summary.gdof_per_second()},
            {"peak_memory_bytes",
             {{"host", summary.peak_memory.cpu}, {"device", summary.peak_memory.gpu}}},
            {"tasks", json_of(summary.tasks)}};
  if (summary.workers.gpu > 0)
    json["workers"][runtime::device_kind_name(Device::gpu)] = summary.workers.gpu;
  for (std::size_t rank = 0; rank < summary.balance.size(); ++rank)
    json["balance"].push_back(
        json_of(summary.balance[rank], summary.rehearsal ? summary.rehearsal->rank : rank));
  if (summary.messages)
    json["messages"] = summary.messages == Messages::direct ? "direct" : "starpu";
  if (summary.rehearsal) json["rehearsal"] = json_of(*summary.rehearsal);
  if (summary.run) {
    json["command"] = summary.run->command;
    json["input_digest"] = summary.run->input_digest;
  }
  if (summary.trusted_frequency) json["trusted_frequency"] = *summary.trusted_frequency;
  if (summary.adjoint) add_adjoint(json, *summary.adjoint);
  for (const auto& [name, value] : summary.figures) json["figures"][name] = value;
  if (summary.check_error) json["check_error"] = *summary.check_error;
  if (summary.joules.cpu) json["joules"]["host"] = *summary.joules.cpu;
  if (summary.joules.gpu) json["joules"]["device"] = *summary.joules.gpu;
  add_provenance(json, summary);
  return text_of(json, 2) + "\n";
}

}  // namespace starsem::workloads
