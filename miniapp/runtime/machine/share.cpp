#include "miniapp/runtime/machine/share.hpp"

#include <fmt/format.h>
#include <hwloc.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>

namespace starsem::runtime {
namespace {

using CpuSet = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

CpuSet empty_cpu_set() { return {hwloc_bitmap_alloc(), hwloc_bitmap_free}; }

/// The rest of the first line of a kernel file that starts with `key`.
std::string kernel_value(const std::filesystem::path& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return line.substr(key.size());
  }
  return "";
}

std::size_t kernel_number(const std::filesystem::path& path, std::string_view key = "") {
  return std::strtoull(kernel_value(path, key).c_str(), nullptr, 10);
}

}  // namespace

Share share_out(const std::vector<std::string>& views, int rank_on_node, int count) {
  const std::string& view = views[rank_on_node];
  const auto ranks = static_cast<int>(std::ranges::count(views, view));
  const auto turn = static_cast<int>(std::count(views.begin(), views.begin() + rank_on_node, view));
  if (count == 0) return {};
  if (count < ranks) return {{turn % count}, (ranks + count - 1) / count};
  Share share;
  for (int i = 0; i < count / ranks; ++i) share.items.push_back(turn * (count / ranks) + i);
  return share;
}

Share claim_cores(const World& world) {
  hwloc_topology_t machine = nullptr;
  hwloc_topology_init(&machine);
  const std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)> owner(
      machine, hwloc_topology_destroy);
  hwloc_topology_load(machine);
  const CpuSet allowed = empty_cpu_set();
  hwloc_get_cpubind(machine, allowed.get(), HWLOC_CPUBIND_THREAD);

  std::vector<hwloc_obj_t> cores;
  std::string view;
  const int depth = hwloc_get_type_or_below_depth(machine, HWLOC_OBJ_CORE);
  for (hwloc_obj_t core = hwloc_get_obj_by_depth(machine, depth, 0); core != nullptr;
       core = core->next_cousin) {
    if (hwloc_bitmap_intersects(core->cpuset, allowed.get()) == 0) continue;
    cores.push_back(core);
    view += fmt::format("{},", core->logical_index);
  }

  Share share =
      share_out(world.gather_on_node(view), world.rank_on_node(), static_cast<int>(cores.size()));
  if (const std::optional<Seat> seat = world.seat_among_others()) {
    // Which cores the others may use is unknown, so the rank keeps to an even share of the node's
    // by their number alone, and the kernel places its threads.
    const auto all = static_cast<int>(hwloc_get_nbobjs_by_depth(machine, depth));
    share.items.resize(std::min<std::size_t>(share.items.size(), std::max(1, all / seat->size)));
    share.users = std::max(share.users, (seat->size + all - 1) / all);
  } else if (share.users == 1) {
    const CpuSet own = empty_cpu_set();
    for (const int core : share.items) hwloc_bitmap_or(own.get(), own.get(), cores[core]->cpuset);
    hwloc_bitmap_and(own.get(), own.get(), allowed.get());
    hwloc_set_cpubind(machine, own.get(), HWLOC_CPUBIND_THREAD);
  }
  return share;
}

std::size_t free_host_memory() {
  std::size_t free = 1024 * kernel_number("/proc/meminfo", "MemAvailable:");
  const std::filesystem::path root = "/sys/fs/cgroup";
  for (std::filesystem::path group = kernel_value("/proc/self/cgroup", "0::/");;
       group = group.parent_path()) {
    const std::size_t limit = kernel_number(root / group / "memory.max");  // 0 for "max"
    const std::size_t used = kernel_number(root / group / "memory.stat", "anon ");
    if (limit > 0) free = std::min(free, limit - std::min(limit, used));
    if (group.empty()) return free;
  }
}

/// getrusage would give the peak of the process that started this one, if that was higher.
std::size_t peak_host_memory() { return 1024 * kernel_number("/proc/self/status", "VmHWM:"); }

std::string processor_name() {
  const std::string name = kernel_value("/proc/cpuinfo", "model name\t: ");
  return name.empty() ? "CPU" : name;
}

}  // namespace starsem::runtime
