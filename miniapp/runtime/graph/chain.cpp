#include "miniapp/runtime/graph/chain.hpp"

#include <algorithm>
#include <array>

#include "miniapp/runtime/machine/idling.hpp"

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace starsem::runtime {
namespace {

/// The field ahead of a wavefront is full of denormal numbers, which would slow a core manyfold.
void flush_denormals() {
#ifdef __x86_64__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
}

std::string worker_name(int worker) {
  std::array<char, 128> name{};
  starpu_worker_get_name(worker, name.data(), name.size());
  return name.data();
}

}  // namespace

bool Chain::fits_last_stage(const Link& link) const {
  if (link.totals != links_.back().totals) return false;
  if (link.event != nullptr || links_.back().event != nullptr) return false;
  return std::ranges::all_of(link.task.accesses_, [&](const Task::Access& access) {
    const auto other = in_last_stage_.find(access.handle);
    return other == in_last_stage_.end() ||
           (other->second == Task::Mode::read && access.mode == Task::Mode::read);
  });
}

/// An array that the chain first writes whole need have no contents, whatever it does to it later.
/// A CPU's tasks need no stages: one that may yet move to a GPU is a chain by itself.
void Chain::add(Link link) {
  const bool has_stages = link.task.device_ == Device::gpu;
  if (links_.empty() || (has_stages && !fits_last_stage(link))) {
    stage_sizes_.push_back(0);
    in_last_stage_.clear();
  }
  ++stage_sizes_.back();
  for (Task::Access& access : link.task.accesses_) {
    if (has_stages) in_last_stage_[access.handle] = access.mode;
    const auto [entry, is_new] = position_of_.try_emplace(access.handle, accesses_.size());
    access.position = entry->second;
    if (is_new) accesses_.push_back(access);
    Task::Mode& mode = accesses_[access.position].mode;
    if (mode == Task::Mode::read && access.mode != mode) mode = Task::Mode::modify;
  }
  links_.push_back(std::move(link));
}

void Chain::run(Link& link, void** interfaces, Device device, void* stream) {
  link.task.device_ = device;
  link.task.is_running_ = true;
  link.task.interfaces_ = interfaces;
  link.task.stream_ = stream;
  if (link.event != nullptr) link.event->start = link.trace->now();
  link.body(link.task);
}

void Chain::run(void** interfaces) {
  worker_ = starpu_worker_get_id();
  if (starpu_worker_get_type(worker_) == STARPU_CPU_WORKER) {
    flush_denormals();
    for (Link& link : links_) {
      const auto start = Clock::now();
      run(link, interfaces, Device::cpu, nullptr);
      link.seconds = std::chrono::duration<double>(Clock::now() - start).count();
      Idling::note_work();
    }
    return;
  }
  stopwatch_.mark();
  for (Link* stage = links_.data(); const std::size_t size : stage_sizes_) {
    gpu_backend::side_by_side(
        size, [&](std::size_t i, void* stream) { run(stage[i], interfaces, Device::gpu, stream); });
    stage += size;
    stopwatch_.mark();
  }
}

void Chain::report() {
  const std::vector<double> laps = stopwatch_.laps();
  for (std::size_t s = 0, first = 0; s < laps.size(); first += stage_sizes_[s++]) {
    for (Link& link : std::span(links_).subspan(first, stage_sizes_[s]))
      link.seconds = laps[s] / static_cast<double>(stage_sizes_[s]);
  }
  for (const Link& link : links_) {
    const Variant* variant = link.task.main_variant_;
    if (variant == nullptr) continue;
    TaskTotals& totals = (*link.totals)[variant->device];
    totals.variant = variant->name;
    totals.count += 1;
    totals.seconds += link.seconds;
    if (link.event == nullptr) continue;
    link.event->lane = worker_name(worker_);
    link.event->variant = variant->name;
    link.event->end = link.event->start + link.seconds;
  }
}

}  // namespace starsem::runtime
